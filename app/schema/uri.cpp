#include "schema/uri.h"

#include "json/text.h"

#include <uriparser/Uri.h>

namespace mendbench::schema {
namespace {

using namespace json;

/// Frees the parts of a parsed or resolved address.
struct Uri : UriUriA {
    Uri()
        : UriUriA{}
    {
    }
    Uri(const Uri&) = delete;
    Uri& operator=(const Uri&) = delete;
    ~Uri() { uriFreeUriMembersA(this); }

    /// It keeps pointing into `text`.
    bool parse(const std::string& text) { return uriParseSingleUriA(this, text.c_str(), nullptr) == URI_SUCCESS; }

    std::string text() const
    {
        int size = 0;
        uriToStringCharsRequiredA(this, &size);
        std::string out(size, '\0');
        uriToStringA(out.data(), this, size + 1, nullptr);
        return out;
    }
};

/// People write file names with spaces and accents, which an address must escape.
std::string withEscapes(std::string_view text)
{
    constexpr std::string_view hex = "0123456789ABCDEF";
    std::string out;
    for (size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool escape = byte == '%' && isHex(byteAt(text, at + 1)) && isHex(byteAt(text, at + 2));
        if (byte <= ' ' || byte >= 0x7F || (isOneOf(text[at], R"("<>\^`{|}%)") && !escape))
            out.append({'%', hex[byte >> 4], hex[byte & 15]});
        else
            out += text[at];
    }
    return out;
}

} // namespace

size_t schemeLength(std::string_view text)
{
    size_t at = 0;
    while (isLetter(byteAt(text, at)) || (at > 0 && (isDigit(byteAt(text, at)) || isOneOf(byteAt(text, at), "+-."))))
        ++at;
    return at > 0 && byteAt(text, at) == ':' ? at + 1 : 0;
}

std::string resolveUri(std::string_view base, std::string_view reference)
{
    const std::string baseText = withEscapes(base);
    std::string referenceText = withEscapes(reference);
    Uri parsedBase;
    Uri parsedReference;
    Uri resolved;
    const bool ok = parsedBase.parse(baseText) && parsedReference.parse(referenceText) &&
                    uriAddBaseUriA(&resolved, &parsedReference, &parsedBase) == URI_SUCCESS;
    return ok ? resolved.text() : referenceText;
}

std::string fileUri(const std::string& absolutePath)
{
    std::string uri(8 + 3 * absolutePath.size(), '\0');
    uriUnixFilenameToUriStringA(absolutePath.c_str(), uri.data());
    return uri.substr(0, uri.find('\0'));
}

std::string percentDecoded(std::string_view text)
{
    std::string out(text);
    out.resize(uriUnescapeInPlaceA(out.data()) - out.data());
    return out;
}

} // namespace mendbench::schema
