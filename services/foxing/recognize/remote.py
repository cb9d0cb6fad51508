"""The `grpc` engine: any server that implements protos/foxing/v1/engine.proto."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

import msgspec
from PIL import Image

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import BadItem, TryLater, WrongCall, needs_extra
from foxing.recognize.engine import PageImage
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Document
from foxing.v1.engine_pb2 import DescribeRequest, ReadRequest, ReadResponse, RecognizedWord

if TYPE_CHECKING:
    import grpc

THIS_MACHINE = re.compile(r"(localhost|127(\.\d+){3}|\[::1\]):\d+|unix:.+")
DESCRIBE_SECONDS = 10
LARGEST_ANSWER = 64 * 2**20


class RemoteEngine:
    """A gRPC server in any language."""

    class Options(plugins.Options, frozen=True):
        #: HOST:PORT, or unix:PATH.
        address: str
        #: By default, pages leave this machine only encrypted.
        tls: bool | None = None
        #: Certificates to trust in place of the public authorities'.
        ca_file: str | None = None
        #: Seconds that one page may take.
        timeout: Annotated[float, msgspec.Meta(gt=0)] = 120

        @property
        def local(self) -> bool:
            return THIS_MACHINE.fullmatch(self.address) is not None

        @property
        def encrypted(self) -> bool:
            return bool(self.ca_file or not self.local) if self.tls is None else self.tls

    extras: ClassVar = {"grpc": "cluster"}

    def __init__(self, options: Options) -> None:
        with needs_extra("cluster", "The grpc engine"):
            import grpc

            from foxing.v1.engine_pb2_grpc import EngineServiceStub

        self._options = options
        self._server = EngineServiceStub(_open_channel(options))
        try:
            about = self._server.Describe(DescribeRequest(), timeout=DESCRIBE_SECONDS)
        except grpc.RpcError as error:
            raise WrongCall(
                f"{self._explain(error)} Start the server, or correct 'address' and 'tls'."
            ) from error
        self.version: str = about.version
        self.model: str = about.model

    def read(self, page: PageImage) -> Document:
        import grpc

        png = io.BytesIO()
        Image.fromarray(page.pixels).save(png, "PNG", compress_level=1)
        request = ReadRequest(png=png.getvalue(), dpi=page.dpi, language=page.language)
        try:
            answer = self._server.Read(request, timeout=self._options.timeout)
        except grpc.RpcError as error:
            hopeless = error.code() == grpc.StatusCode.INVALID_ARGUMENT
            raise (BadItem if hopeless else TryLater)(self._explain(error)) from error
        return _document(answer, page)

    def _explain(self, error: "grpc.RpcError") -> str:
        return f"The engine at {self._options.address} gave {error.code().name}: {error.details()}."


def _open_channel(options: RemoteEngine.Options) -> "grpc.Channel":
    import grpc

    settings = [
        ("grpc.max_receive_message_length", LARGEST_ANSWER),
        ("grpc.enable_http_proxy", not options.local),
        # The default of two minutes would outlast the host's retries after a server's restart.
        ("grpc.max_reconnect_backoff_ms", 1000),
    ]
    if not options.encrypted:
        return grpc.insecure_channel(options.address, settings)
    try:
        authorities = Path(options.ca_file).read_bytes() if options.ca_file else None
    except OSError as error:
        raise WrongCall(f"ca_file {options.ca_file} cannot be read: {error.strerror}.") from error
    return grpc.secure_channel(options.address, grpc.ssl_channel_credentials(authorities), settings)


def _document(answer: ReadResponse, page: PageImage) -> Document:
    builder = DocumentBuilder()
    height, width = page.pixels.shape
    builder.add_page(width, height)
    for region in answer.regions:
        builder.add_region(role=region.role)
        for line in region.lines:
            content = [_word(word) for word in line.words] or _one_line(line.text)
            builder.add_line(content, line.box if line.HasField("box") else None)
    return builder.build()


def _word(word: RecognizedWord) -> WordText:
    return WordText(
        _one_line(word.text),
        word.box if word.HasField("box") else None,
        word.confidence if word.HasField("confidence") else None,
    )


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()
