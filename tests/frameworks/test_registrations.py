# ruff: noqa: E501

from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT, EVENT, MIDDLEWARE, TASK
from tests.frameworks.support import App


def test_djangos_commands_signals_and_dotted_paths(tmp_path):
    command = "shop/management/commands/restock.py"
    files = {
        "shop/__init__.py": "",
        "shop/settings.py": 'MIDDLEWARE = ["shop.hooks.Timer", "django.middleware.Common"]',
        "shop/hooks.py": """
            from django.dispatch import receiver
            from shop.signals import order_paid
            class Timer:
                def __call__(self): ...
            @receiver(order_paid)
            def thank(): ...
            def pay():
                order_paid.send(sender=None)
                socket.send(b"")
        """,
        command: "class Command(BaseCommand):\n    def handle(self): ...",
        "tests/test_it.py": """
            from unittest import mock
            @mock.patch("shop.hooks.pay")
            def test():
                call_command("restock")
        """,
    }
    app = App(tmp_path, files)
    assert app.keys(MIDDLEWARE) == ["Timer -> Timer", "Timer -> Timer.__call__"]
    assert app.keys(EVENT) == ["order_paid -> thank"]
    assert app.users("shop/hooks.py", "thank") == ["shop/hooks.py:8"]
    assert app.users("shop/hooks.py", "Timer") == ["shop/settings.py:1"]
    assert app.users("shop/hooks.py", "pay") == ["tests/test_it.py:2"]
    assert app.users(command, "Command.handle") == ["tests/test_it.py:4"]


def test_click_celery_and_packaging(tmp_path):
    files = {
        "pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"\n[tool.x]\nurl = "shop.cli:main"',
        "shop/__init__.py": "",
        "shop/cli.py": """
            def main(): ...
            @cli.command()
            def add_user(): ...
            @shared_task
            def sweep(): ...
            def start():
                app.send_task("shop.cli.sweep")
            if __name__ == "__main__":
                main()
        """,
        "tests/test_cli.py": 'def test(runner):\n    runner.invoke(cli, ["add-user", "--force"])',
    }
    app = App(tmp_path, files)
    assert app.keys(COMMAND) == ["add-user -> add_user", "shop -> main"]
    assert app.keys(TASK) + app.keys(ENTRY_POINT) == ["sweep -> sweep", "main -> shop/cli.py"]
    assert app.users("shop/cli.py", "add_user") == ["tests/test_cli.py:2"]
    assert app.users("shop/cli.py", "sweep") == ["shop/cli.py:7"]
    assert app.users("shop/cli.py", "main", "pyproject") == ["pyproject.toml:2"]


def test_cobra_and_main(tmp_path):
    files = {
        "main.go": """
            package main
            import "github.com/spf13/cobra"
            var serveCmd = &cobra.Command{Use: "serve [port]", RunE: serve}
            func serve() {}
            func main() {}
        """,
        "main_test.go": 'package main\nfunc TestServe() { root.SetArgs([]string{"serve", "80"}) }',
    }
    app = App(tmp_path, files)
    assert app.keys(COMMAND) + app.keys(ENTRY_POINT) == ["serve -> serve", "main -> main"]
    assert app.users("main.go", "serve", "main_test") == ["main_test.go:2"]
