"""An engine as a gRPC server. It runs the tesseract command, and answers with lines of text.

    python examples/plugins/grpc/server.py 127.0.0.1:50051
    foxing engines check grpc --engine-option address=127.0.0.1:50051

Of Foxing it uses only the code generated from protos/foxing/v1/engine.proto, which protoc writes
for other languages too.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import grpc

from foxing.v1 import engine_pb2, engine_pb2_grpc
from foxing.v1.document_pb2 import Box

LARGEST_PAGE = 256 * 2**20


class Engine(engine_pb2_grpc.EngineServiceServicer):
    def Describe(  # noqa: N802
        self, request: engine_pb2.DescribeRequest, context: grpc.ServicerContext
    ) -> engine_pb2.DescribeResponse:
        return engine_pb2.DescribeResponse(version="1.0", model="eng")

    def Read(  # noqa: N802
        self, request: engine_pb2.ReadRequest, context: grpc.ServicerContext
    ) -> engine_pb2.ReadResponse:
        # Given anything but an image, tesseract takes its input for a list of files to open.
        if not request.png.startswith(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the page is not a PNG")
        run = subprocess.run(
            ["tesseract", "-", "-", "--dpi", f"{request.dpi:.0f}", "alto"],
            input=request.png,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            capture_output=True,
        )
        if run.returncode:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, run.stderr.decode().strip())
        answer = engine_pb2.ReadResponse()
        for block in ElementTree.fromstring(run.stdout).iterfind(".//{*}TextBlock"):
            region = answer.regions.add()
            for line in block.iterfind("{*}TextLine"):
                words = [word.attrib["CONTENT"] for word in line.iterfind("{*}String")]
                region.lines.add(text=" ".join(words), box=_box(line))
        return answer


def _box(element: ElementTree.Element) -> Box:
    x, y, width, height = (int(element.attrib[key]) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return Box(left=x, top=y, right=x + width, bottom=y + height)


if __name__ == "__main__":
    limits = [("grpc.max_receive_message_length", LARGEST_PAGE)]
    server = grpc.server(ThreadPoolExecutor(os.cpu_count()), options=limits)
    engine_pb2_grpc.add_EngineServiceServicer_to_server(Engine(), server)
    port = server.add_insecure_port(sys.argv[1])
    server.start()
    print(f"Listening on port {port}", flush=True)
    server.wait_for_termination()
