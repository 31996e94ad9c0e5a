#include "providers/curl.h"

#include <QLibrary>

#include <stdexcept>

namespace mendbench::providers {

void* Curl::find(const char* function)
{
    static QLibrary library("curl", 4);
    const QFunctionPointer found = library.resolve(function);
    if (!found)
        throw std::runtime_error("calling a model needs libcurl: " + library.errorString().toStdString());
    return reinterpret_cast<void*>(found);
}

const Curl& curl()
{
    static const Curl functions = [] {
        reinterpret_cast<decltype(&curl_global_init)>(Curl::find("curl_global_init"))(CURL_GLOBAL_DEFAULT);
        return Curl();
    }();
    return functions;
}

} // namespace mendbench::providers
