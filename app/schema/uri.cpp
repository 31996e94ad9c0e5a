#include "schema/uri.h"

#include "json/text.h"

#include <charconv>
#include <filesystem>

namespace mendbench::schema {

using namespace json;

size_t schemeLength(std::string_view text)
{
    size_t at = 0;
    while (isLetter(byteAt(text, at)) || (at > 0 && (isDigit(byteAt(text, at)) || isOneOf(byteAt(text, at), "+-."))))
        ++at;
    return at > 0 && byteAt(text, at) == ':' ? at + 1 : 0;
}

std::string resolveUri(std::string_view base, std::string_view reference)
{
    if (reference.empty() || schemeLength(reference) > 0)
        return std::string(reference.empty() ? base : reference);
    const size_t scheme = schemeLength(base);
    if (reference.starts_with("//"))
        return concat(base.substr(0, scheme), reference);
    base = base.substr(0, base.find('?'));
    if (reference.starts_with('?'))
        return concat(base, reference);
    const bool hasAuthority = base.substr(scheme).starts_with("//");
    const size_t pathStart = hasAuthority ? std::min(base.find('/', scheme + 2), base.size()) : scheme;
    const std::filesystem::path basePath(hasAuthority && pathStart == base.size() ? "/" : base.substr(pathStart));
    return concat(base.substr(0, pathStart), (basePath.parent_path() / reference).lexically_normal().generic_string());
}

std::string percentDecoded(std::string_view text)
{
    std::string out;
    for (size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        if (byte == '%' && isHex(byteAt(text, at + 1)) && isHex(byteAt(text, at + 2))) {
            std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
            at += 2;
        }
        out += static_cast<char>(byte);
    }
    return out;
}

} // namespace mendbench::schema
