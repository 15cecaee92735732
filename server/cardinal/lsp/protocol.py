"""pygls's protocol, changed so that every request gets an answer, however malformed."""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator
from typing import Any

from cattrs import Converter, transform_error
from lsprotocol import converters, types
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)

_log = logging.getLogger(__name__)


def make_converter() -> Converter:
    """Custom messages keep their params as plain JSON. pygls would rename and drop keys."""
    converter = converters.get_converter()
    converter.register_structure_hook(
        JsonRPCRequestMessage,
        lambda data, cls: cls(data["id"], data["method"], "2.0", data.get("params")),
    )
    converter.register_structure_hook(
        JsonRPCNotification, lambda data, cls: cls(data["method"], "2.0", data.get("params"))
    )
    converter.register_structure_hook(
        JsonRPCResponseMessage, lambda data, cls: cls(data["id"], "2.0", data.get("result"))
    )
    return converter


class Protocol(LanguageServerProtocol):
    _is_initialized = False
    _has_exited = False
    is_shut_down = False
    # May change what pygls has worked out from the handlers, before the client is told.
    amend_capabilities: Callable[[types.InitializeParams, types.ServerCapabilities], None]

    def structure_message(self, data: dict[str, Any]) -> Any:
        # pygls calls this for every nested object too, so the work waits for `handle_message`.
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict):
            self.refuse(None, types.ErrorCodes.InvalidRequest, "A message is a JSON object.")
            return
        if not isinstance(message.get("id"), int | str | None):
            self.refuse(None, types.ErrorCodes.InvalidRequest, "An id is a number or a string.")
            return
        method = message.get("method")
        try:
            if refusal := self._refusal(message):
                self._decline(message, *refusal)
                return
            structured = super().structure_message({**message, "jsonrpc": "2.0"})
        except Exception as error:
            cause = error.__cause__ or error
            faults = transform_error(cause) if isinstance(cause, Exception) else []
            detail = "; ".join(fault.replace(" @ $.", " at ") for fault in faults[:3])
            text = f"The params of {method} do not follow the protocol: {detail}."
            self._decline(message, types.ErrorCodes.InvalidParams, text)
            return
        self._is_initialized |= method == types.INITIALIZE
        self.is_shut_down |= method == types.SHUTDOWN
        self._has_exited |= method == types.EXIT
        super().handle_message(structured)

    def _send_data(self, data: Any) -> None:
        # `exit` closes the output, and requests that it cuts short would still answer.
        if not self._has_exited:
            super()._send_data(data)

    def _serialize_message(self, data: Any) -> Any:
        """A custom request's result is mostly JSON already, and the converter would copy it all."""
        if type(data) is JsonRPCResponseMessage:
            return {"id": data.id, "jsonrpc": data.jsonrpc, "result": data.result}
        return self.plain(data)

    def plain(self, value: object) -> Any:
        """One of lsprotocol's objects, as JSON."""
        return self._converter.unstructure(value)

    def refuse(self, request_id: Any, code: int, text: str) -> None:
        error = {"code": int(code), "message": text}
        self._send_data({"jsonrpc": "2.0", "id": request_id, "error": error})

    def _refusal(self, message: dict[str, Any]) -> tuple[int, str] | None:
        method = message.get("method")
        if not isinstance(method, str):
            is_response = "method" not in message and ("result" in message or "error" in message)
            return None if is_response else (types.ErrorCodes.InvalidRequest, "Name a method.")
        if method == types.EXIT:
            return None
        if self.is_shut_down:
            return types.ErrorCodes.InvalidRequest, "The server has been shut down."
        if not self._is_initialized and method != types.INITIALIZE:
            return types.ErrorCodes.ServerNotInitialized, "Send `initialize` first."
        if self._is_initialized and method == types.INITIALIZE:
            return types.ErrorCodes.InvalidRequest, "Send `initialize` only once."
        return None

    def _decline(self, message: dict[str, Any], code: int, text: str) -> None:
        if "id" in message and "result" not in message and "error" not in message:
            self.refuse(message["id"], code, text)
        else:
            _log.warning("%s", text)

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: Any) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        self.amend_capabilities(params, result.capabilities)
        return result

    # pygls's own copy of a document breaks lines at form feeds. `Documents` keeps the only one.

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: Any) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_OPEN], (params,), None

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: Any) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE], (params,), None
