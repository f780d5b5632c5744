"""The messages of watch.proto, in a pool of their own, so that they clash with no other copy.

watch.binpb is made by `tools/lint --fix`. Unlike generated code, it suits any version of protobuf.
"""

from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_pool = descriptor_pool.DescriptorPool()
_files = descriptor_pb2.FileDescriptorSet.FromString(
    (files(__package__) / "watch.binpb").read_bytes()
)
for _file in _files.file:
    _pool.Add(_file)

Request: Any = message_factory.GetMessageClass(
    _pool.FindMessageTypeByName("glitchwatch.v1.WatchRequest")
)
Response: Any = message_factory.GetMessageClass(
    _pool.FindMessageTypeByName("glitchwatch.v1.WatchResponse")
)
