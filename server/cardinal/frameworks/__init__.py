"""One file for each framework. It recognises the framework's idioms, and emits keys.

A framework's module defines `read(source: SourceFile, body: Body) -> None`, which adds to the body
that the language's reader has made. See `cardinal.syntax.links.keys` for what it may add.
"""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.workspace.roles import role_of


class Framework(NamedTuple):
    # Below this package.
    module: str
    # The families of the files that it reads. "" is any file that is not linked as code.
    families: tuple[str, ...]
    # Patterns that the file's text and its path must hold, so that other files cost nothing.
    text: str = ""
    path: str = ""
    # The text must hold one of these, which are separated by spaces. It is faster than a pattern.
    words: str = ""
    # Its code must use one of these names. That takes no look at the text at all.
    names: str = ""


_NAMED = (x.NAME, x.MEMBER)
_VERBS = "get post put patch delete head options"
_PYTHON, _SCRIPT, _RUBY, _PHP = ("python",), ("javascript",), ("ruby",), ("php",)
_JVM, _DOTNET, _GO, _OTHER = ("java", "kotlin"), ("csharp",), ("go",), ("",)
_WEB = (*_PYTHON, *_SCRIPT, *_RUBY, *_PHP, *_JVM, *_DOTNET, *_GO)

FRAMEWORKS: tuple[Framework, ...] = (
    # Routes.
    Framework(
        "routes.django",
        _PYTHON,
        words="urlpatterns ViewSet serializer_class outer.register( Router( path(",
    ),
    Framework(
        "routes.flask",
        _PYTHON,
        names=_VERBS + " route add_url_rule add_resource Blueprint register_blueprint Api Namespace"
        " before_request after_request errorhandler before_app_request app_errorhandler",
        words="flask quart .route( add_url_rule lueprint _app_",
    ),
    Framework(
        "routes.fastapi",
        _PYTHON,
        names=_VERBS + " api_route websocket include_router mount Route Mount APIRouter FastAPI"
        " add_api_route add_route add_router add_middleware middleware exception_handler"
        " api_operation",
        words="@ fastapi starlette include_router ninja",
    ),
    Framework("routes.tornado", _PYTHON, words="tornado handlers"),
    Framework(
        "routes.express",
        _SCRIPT,
        words=".get( .post( .put( .patch( .delete( .all( .use( .route( .register(",
    ),
    Framework("routes.nest", _SCRIPT, words="@nestjs/ nest-commander"),
    Framework(
        "routes.by_path",
        (*_SCRIPT, *_OTHER),
        path=r"(^|/)((app|pages|routes|server)/.*\.([cm]?[jt]sx?|vue|svelte)$|package\.json$"
        r"|(next\.config|nuxt\.config|middleware|proxy|hooks\.server)\.)",
    ),
    Framework("routes.rails", _RUBY, words="routes.draw routes.append routes.prepend"),
    Framework(
        "routes.rails", _RUBY, text=r"\A(?![\s\S]*routes\.draw)", path=r"config/routes(/|\.rb$)"
    ),
    Framework("routes.laravel", _PHP, words="Route:: $router->"),
    Framework("routes.symfony", _PHP, words="#[Route #[As"),
    Framework("routes.spring", _JVM, words="springframework jakarta. javax."),
    Framework(
        "routes.aspnet",
        _DOTNET,
        words="Controller .Map HttpContext PageModel [Http BackgroundService",
    ),
    Framework("routes.go", _GO, words="net/http go-chi/ gofiber/ gin-gonic/ labstack/ gorilla/mux"),
    # Their users. A request claims a route's name before a link can.
    Framework("requests.constants", _WEB, words="/"),
    Framework(
        "requests.clients",
        _PYTHON,
        words="client Client fetch requests httpx urlopen session. method= method\": method':"
        " \"/ '/",
    ),
    Framework("requests.clients", _WEB[1:]),
    Framework(
        "requests.names",
        _PYTHON,
        names="reverse reverse_lazy resolve_url reverse_url url_for url_path_for redirect",
    ),
    Framework("requests.names", _PYTHON, path=r"\.(?!py$)[^./]*$", words="url"),
    Framework("requests.names", (*_RUBY, *_PHP, *_DOTNET), words="_path _url oute path url Url"),
    Framework("requests.names", _SCRIPT, words="route("),
    Framework(
        "requests.markup",
        (*_WEB, *_OTHER),
        path=r"\.(?!(py|rb|go|java|kt|cs|json|xml)$)[^./]*$",
        words="href action= to= hx- routerLink",
    ),
    Framework("requests.rails", _RUBY, words="Controller controller"),
    Framework("requests.aspnet", _DOTNET, words="Action Page asp- BeginForm"),
    # Implicit calls.
    Framework(
        "implicit.django",
        _PYTHON,
        words="signal @receiver call_command Command( AppConfig Migration( INSTALLED_APPS"
        " MIDDLEWARE",
    ),
    Framework(
        "implicit.dotted_names",
        _PYTHON,
        names="patch setattr import_string import_item import_object load_object uvicorn setup",
    ),
    Framework("implicit.dotted_names", _OTHER, path=r"(^|/)(pyproject\.toml|setup\.cfg)$"),
    Framework("implicit.decorators", _PYTHON, words="@ send_task celery add_command"),
    Framework("implicit.rails", _RUBY),
    Framework("implicit.laravel", _PHP, words="Illuminate App\\ artisan"),
    Framework("implicit.commands", _PYTHON, names="invoke run check_output check_call Popen"),
    Framework(
        "implicit.commands", (*_SCRIPT, *_GO), words="cobra urfave/cli SetArgs .action( parseAsync"
    ),
    Framework("implicit.mains", _PYTHON, words="__main__"),
    Framework(
        "implicit.mains", (*_WEB[1:], "c", "rust", "dart"), words="main Main( init() __FILE__"
    ),
    # Settings.
    Framework(
        "settings.django",
        _PYTHON,
        words="settings INSTALLED_APPS SECRET_KEY ALLOWED_HOSTS",
    ),
    Framework("settings.reads", _PYTHON, words="app.config Config"),
    Framework("settings.reads", (*_SCRIPT, *_RUBY, *_DOTNET, *_GO), words="onfig Setting viper."),
    Framework("settings.reads", _JVM, words="${ Propert"),
    Framework("settings.reads", _PHP),
    Framework(
        "settings.environment",
        _PYTHON,
        names="environ getenv setenv delenv env config BaseSettings",
    ),
    Framework("settings.environment", _WEB[1:], words="env Env ENV"),
    Framework(
        "settings.files",
        _OTHER,
        path=r"(?i)\.(ya?ml|properties|service)$|settings[.\w]*\.json$|config/\w+\.json$"
        r"|(^|[/.])(env|dockerfile|containerfile|phpunit)\b[^/]*$",
    ),
    # Templates.
    Framework(
        "templates.provided",
        (*_OTHER, *_WEB),
        path=r"(?:emplates?|iews|jinja2|ages|jsp)/|\.(html?|j2|jinja2?|twig|njk|ejs)$",
    ),
    Framework(
        "templates.file_names",
        (*_PYTHON, *_PHP, *_GO, *_SCRIPT),
        r"""\.(html?|txt|xml|j2|jinja2?|twig|njk|ejs|tmpl|gohtml)["'`]""",
    ),
    Framework(
        "templates.includes",
        _OTHER,
        path=r"\.(pug|jade|hbs|handlebars|mustache|jsp|html|tmpl|gohtml)$",
    ),
    Framework("templates.django", _PYTHON, words="Library( templatetags View) View,"),
    Framework(
        "templates.jinja",
        (*_PYTHON, *_SCRIPT),
        words="template_filter template_test template_global context_processor inja nunjucks",
    ),
    Framework("templates.twig", _PHP, words="TwigFilter TwigTest TwigFunction"),
    Framework("templates.laravel", _PHP, words="view View nertia markdown Blade:: Mail::"),
    Framework("templates.rails", _RUBY, words="render Controller Mailer Component partial"),
    Framework("templates.aspnet", _DOTNET, words="View artial Layout Invoke PageModel"),
    Framework("templates.express", _SCRIPT, words=".render( .view( @Render("),
    Framework("templates.spring", _JVM, words="@Controller ModelAndView setViewName"),
    Framework("templates.vue", _SCRIPT, r"""\.(component|directive|filter)\(\s*["']"""),
    Framework("templates.angular", _SCRIPT, words="@Component( @Directive( @Pipe("),
    Framework(
        "templates.page_scripts",
        (*_OTHER, *_WEB),
        path=r"(?:emplates?|iews|Pages|public|static|assets|wwwroot|js|scripts)/|\.html$",
    ),
)


def read_frameworks(family: str, source: SourceFile, body: Body) -> None:
    if role_of(source.path) == "vendored":
        return
    used = {each.expression[-1] for each in body.references if each.expression[0] in _NAMED}
    for each, words, names in _frameworks_of(family):
        if (
            (not names or not names.isdisjoint(used))
            and (not each.path or re.search(each.path, source.path))
            and (not words or any(word in source.text for word in words))
            and (not each.text or re.search(each.text, source.text))
        ):
            import_module(f"{__name__}.{each.module}").read(source, body)


@cache
def _frameworks_of(family: str) -> list[tuple[Framework, list[str], frozenset[str]]]:
    listed = (each for each in FRAMEWORKS if family in each.families)
    return [(each, each.words.split(), frozenset(each.names.split())) for each in listed]
