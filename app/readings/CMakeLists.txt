mendbench_library(readings PUBLIC mendbench_json PRIVATE ICU::i18n ICU::uc PRECOMPILE <mutex> <set>)
