mendbench_library(schema PUBLIC mendbench_json PRIVATE PkgConfig::PCRE2 PkgConfig::URIPARSER PRECOMPILE <filesystem> <mutex>)
