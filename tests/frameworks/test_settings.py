# ruff: noqa: E501

import pytest

from cardinal.syntax.links.keys import ENVIRONMENT, SETTING
from tests.frameworks.support import App

READS = {
    "a.py": 'import os\nos.environ["PORT"]\nos.environ.get("PORT")\nos.getenv("PORT")\nenviron["PORT"]',
    "a.ts": '//\nprocess.env.PORT\nimport.meta.env["PORT"]\nconst { PORT } = process.env\nother.PORT',
    "a.rb": '#\nENV["PORT"]\nENV.fetch("PORT", 1)\nENV.key?("PORT")\nenv["PORT"]',
    "a.php": '<?php\nenv("PORT");\ngetenv("PORT");\n$_ENV["PORT"];\n$other["PORT"];',
    "a.go": 'package a\nvar a = os.Getenv("PORT")\nvar b = os.Getenv("PORT")\nvar c, d = os.LookupEnv("PORT")',
}


@pytest.mark.parametrize("path", READS)
def test_reads_of_an_environment_variable(tmp_path, path):
    app = App(tmp_path, {path: READS[path]})
    assert app.readers(ENVIRONMENT, "PORT") == [f"{path}:{line}" for line in (2, 3, 4)]


def test_deployment_files_provide_names_and_no_values(tmp_path):
    files = {
        ".env.example": "A_ONE=hunter2\n# A_TWO=\nexport A_THREE='x\nSECRETPART=\n'",
        "Dockerfile": 'ENV B_ONE=1 \\\n  B_TWO="NOT=this"\nARG B_THREE\nENV B_FOUR NOT=this',
        "compose.yaml": "services:\n  web:\n    environment:\n      - C_ONE=1\n    labels:\n      NOT: 1",
        "k8s.yaml": "spec:\n  env:\n  - name: D_ONE\n    value: NOT_THIS",
    }
    names = [key.removesuffix(" -> none") for key in App(tmp_path, files).keys(ENVIRONMENT)]
    assert " ".join(names) == "A_ONE A_THREE A_TWO B_FOUR B_ONE B_THREE B_TWO C_ONE D_ONE"


SETTINGS = {
    "PAGE_SIZE": {
        "site/settings.py": "INSTALLED_APPS = []\nPAGE_SIZE = 1",
        "use.py": "from django.conf import settings\ngetattr(settings, 'PAGE_SIZE', settings.PAGE_SIZE)",
    },
    "PER_PAGE": {
        "config.py": "class Config:\n    PER_PAGE = 1",
        "use.py": "#\ncurrent_app.config['PER_PAGE']",
    },
    "shop.tax.rate": {
        "config/shop.php": "<?php\nreturn ['tax' => ['rate' => 1]];",
        "use.php": "<?php\nconfig('shop.tax.rate');",
    },
    "shop.page-size": {
        "application.yml": "shop:\n  page-size: 1",
        "Use.java": 'class Use {\n@Value("${shop.page-size:5}") int size; }',
    },
    "Shop:Size": {
        "appsettings.json": '{"Other": {"A": 1}, "Shop": {"Size": 1}}',
        "Use.cs": 'class Use {\nvoid F() { var a = builder.Configuration["Shop:Size"]; } }',
    },
    "app_title": {
        "config/settings.yml": "app_title:\n  default: A",
        "use.rb": "#\nSetting.app_title.upcase",
    },
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_provided_and_read(tmp_path, name):
    app = App(tmp_path, SETTINGS[name])
    provider, reader = SETTINGS[name]
    assert [each.key.path for each in app.graph.keys(SETTING, name)] == [provider]
    assert app.readers(SETTING, name) == [f"{reader}:2"]
