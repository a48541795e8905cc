import os

# ONNX Runtime's builds report their use to Microsoft, unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
