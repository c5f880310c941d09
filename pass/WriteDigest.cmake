# Writes the source file OUTPUT, which holds a digest of the file PLUGIN.
file(SHA256 "${PLUGIN}" digest)
file(WRITE "${OUTPUT}"
  "extern \"C\" [[gnu::visibility(\"default\")]] const char reqsan_plugin_digest[] = \"${digest}\";\n")
