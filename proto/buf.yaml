version: v2
lint:
  use: [STANDARD, COMMENT_MESSAGE, COMMENT_RPC, COMMENT_SERVICE]
  # Its names are the standard's.
  ignore: [grpc]
breaking:
  use: [FILE]
