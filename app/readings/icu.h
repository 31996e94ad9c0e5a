#pragma once

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <span>
#include <string>

/// What this folder's sources share of ICU. No header that is used outside the folder includes it.
namespace mendbench::readings {

inline icu::UnicodeString toIcu(std::string_view text)
{
    return icu::UnicodeString::fromUTF8(icu::StringPiece(text.data(), static_cast<int32_t>(text.size())));
}

inline std::string fromIcu(const icu::UnicodeString& text)
{
    std::string utf8;
    return text.toUTF8String(utf8);
}

/// One locale for each language and script that ICU knows.
inline std::vector<icu::Locale> languages()
{
    int32_t count = 0;
    const icu::Locale* first = icu::Locale::getAvailableLocales(count);
    std::vector<icu::Locale> found;
    std::ranges::copy_if(std::span(first, count), std::back_inserter(found),
                         [](const icu::Locale& locale) { return *locale.getCountry() == '\0'; });
    return found;
}

} // namespace mendbench::readings
