"""What the tools take and give. Field names follow the command line's JSON."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from cardinal.engine import DEFAULT_BUDGET, MAX_QUERY_CHARS

_MAX_HITS = 50
_MAX_LISTED = 200
_MAX_LINES = 2_000
_MAX_BUDGET = 20_000
_MAX_NAME_CHARS = 4_096

_Words = Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARS)]
Name = Annotated[str, Field(min_length=1, max_length=_MAX_NAME_CHARS)]
_Under = Annotated[Name, Field(description="Only results in this file or folder")]
_ListLimit = Annotated[int, Field(ge=1, le=_MAX_LISTED, description="For each list")]
_TARGET = "PATH, PATH:LINE, PATH:NAME, a name, a URL or a card ID"


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class SearchInput(Input):
    query: _Words = Field(
        description="What the code does, its name, a URL, a message, or a whole issue or trace"
    )
    limit: int = Field(default=10, ge=1, le=_MAX_HITS)


class GrepInput(Input):
    pattern: Name = Field(description="A literal text, unless `regex` is set")
    regex: bool = Field(default=False, description="RE2 syntax")
    ignore_case: bool = False
    whole_word: bool = False
    filters: str = Field(default="", max_length=_MAX_NAME_CHARS, description="As for `search`")
    limit: int = Field(default=100, ge=1, le=_MAX_LINES)


class SimilarInput(Input):
    path: Name
    line: int | None = Field(
        default=None, ge=1, description="A line of the definition; omit for the file"
    )
    limit: int = Field(default=10, ge=1, le=_MAX_HITS)


class ContextInput(Input):
    task: _Words = Field(description="What is to be done or understood")
    budget: int = Field(
        default=DEFAULT_BUDGET, ge=200, le=_MAX_BUDGET, description="At most this many tokens"
    )


class ImpactInput(Input):
    target: Name | None = Field(default=None, description=f"{_TARGET}; omit for the current diff")
    revision: Name | None = Field(
        default=None, description="What the diff starts from; HEAD if omitted"
    )
    limit: int = Field(default=20, ge=1, le=_MAX_LISTED, description="For each list")


class FolderInput(Input):
    under: _Under = "."
    limit: _ListLimit = 50


class UsageInput(Input):
    target: Name = Field(description=_TARGET)
    under: _Under = "."
    limit: _ListLimit = 50


class CardInput(Input):
    id: Name


class CheckInput(Input):
    paths: list[Name] = Field(
        default=[], max_length=_MAX_LISTED, description="Files or folders; omit for all"
    )
    limit: int = Field(default=50, ge=1, le=_MAX_LISTED)


class OutputPart(BaseModel):
    """A field that has its default value is left out of the answer, to save tokens."""

    model_config = ConfigDict(defer_build=True)


class GapShape(OutputPart):
    kind: str
    message: str


class Output(OutputPart):
    notes: list[str] = Field(default=[], description="Why the answer may be incomplete")
    gaps: list[GapShape] = Field(default=[], description="If any, an empty list proves nothing")


class CutOutput(Output):
    omitted: dict[str, int] = Field(default={}, description="How many items each list lacks")


class Found(OutputPart):
    file_path: str
    line_start: int
    line_end: int
    symbol_type: str
    qualified_name: str = ""
    purpose: str = ""
    matches: list[str] = Field(default=[], description="Telling lines, as LINE: TEXT")
    is_core_module: bool = False
    is_stale: bool = False
    cell: int = Field(default=0, description="In a notebook, from 1")
    cell_line: int = 0
    reason: str = ""
    is_apart: bool = Field(default=False, description="Unrelated to the exact name asked for")


class SearchOutput(Output):
    results: list[Found]


class ContextOutput(OutputPart):
    markdown: str
    tokens: int
    gaps: list[GapShape] = []


class PlaceShape(OutputPart):
    file_path: str
    line: int | None = None
    name: str = ""


class UseShape(PlaceShape):
    kind: str = ""
    certain: bool = Field(
        default=True, description='False for a possible use, and for the kind "mention"'
    )
    is_test: bool = False
    text: str = ""


class AffectedTestShape(PlaceShape):
    reason: str
    likely: bool = True


class LineShape(PlaceShape):
    text: str


class GrepOutput(CutOutput):
    matches: list[LineShape] = Field(description="`name` is the definition around the line")


class CardBrief(OutputPart):
    id: str
    role: str
    invariants: list[str] = []
    risks: list[str] = []
    why: str = ""


class ImpactOutput(CutOutput):
    targets: list[PlaceShape] = Field(description="The target, or what the diff changes")
    is_core_module: bool
    entry_points: list[str] = Field(default=[], description="Routes and the like that call it")
    dependents: list[UseShape] = Field(description="Other files that use it directly")
    own_uses: list[UseShape] = Field(default=[], description="Uses within the target's own file")
    transitive: list[str]
    dependencies: list[str]
    tests: list[AffectedTestShape] = Field(description="Likeliest first")
    commands: list[str] = Field(default=[], description="Shell lines that run them, from the root")
    command_notes: list[str] = []
    docs: list[PlaceShape]
    cards: list[CardBrief] = Field(description="On the code itself. Keep their invariants true")
    related_cards: list[CardBrief] = []
    broken: list[UseShape] = Field(default=[], description="Uses of what the diff removes")


class ReferencesOutput(CutOutput):
    target: PlaceShape
    references: list[UseShape]


class CallsOutput(CutOutput):
    target: PlaceShape
    callers: list[UseShape] = Field(description="Each at its first call")
    callees: list[UseShape] = Field(description="Each at its definition")


class CardOutput(OutputPart):
    id: str
    fields: dict[str, str | list[str]]
    place: PlaceShape
    signature: str = ""


class Diagnostic(OutputPart):
    severity: str
    code: str
    message: str
    file: str
    line: int
    column: int


class CheckOutput(CutOutput):
    ok: bool
    cards: int
    counts: dict[str, int]
    diagnostics: list[Diagnostic]


class StatusOutput(Output):
    root: str
    state: str = Field(description="scanning, embedding, ready or degraded")
    files: int
    definitions: int
    pending_files: int
    pending_links: int
    pending_vectors: int


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema(schema_generator=_LeanSchema)


class _LeanSchema(GenerateJsonSchema):
    """Without titles and nulls, which cost tokens and which some providers refuse."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        full = super().default_schema(schema)
        return {key: value for key, value in full.items() if (key, value) != ("default", None)}
