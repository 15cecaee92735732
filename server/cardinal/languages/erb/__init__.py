"""ERB, and the views that are plain Ruby."""

from cardinal.languages.record import template
from cardinal.languages.ruby import RUBY

LANGUAGES = (
    template("erb", RUBY, "erb.cutter:cut", ".erb", ".rhtml"),
    RUBY._replace(
        name="builder",
        endings=(".builder", ".jbuilder", ".rabl", ".rsb"),
        file_names=(),
        interpreters=(),
        manifests=(),
        aliases=(),
        is_template=True,
        dialect_of="ruby",
    ),
)
