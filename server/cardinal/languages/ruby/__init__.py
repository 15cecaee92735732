"""Ruby."""

from cardinal.languages.record import SCRIPT_NOTATION, Grammar, Language, Testing

GRAMMAR = Grammar("ruby", "tree_sitter_ruby:language", "cardinal.languages.ruby.definitions:RULES")
RUBY = Language(
    "ruby",
    endings=(".rb", ".rake", ".gemspec", ".ru"),
    grammars=(GRAMMAR,),
    notation=SCRIPT_NOTATION,
    file_names=("gemfile", "rakefile", "guardfile", "podfile", "vagrantfile"),
    interpreters=("ruby",),
    family="ruby",
    testing=Testing(functions=r"\.test_"),
    manifests=(".rspec",),
    implicit_names=r"(to|as)_|method_missing|respond_to|(inherit|includ|extend|prepend)ed$|initialize_",
    has_open_classes=True,
    constructors=("initialize",),
)
LANGUAGES = (RUBY,)
