#include "schema/pattern.h"

#include "schema/long_repeats.h"
#include "json/document.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <map>
#include <mutex>
#include <utility>

namespace mendbench::schema {
namespace {

using namespace json;

template <auto Free>
struct Freer {
    void operator()(auto* pointer) const { Free(pointer); }
};
using Program = std::unique_ptr<pcre2_code, Freer<pcre2_code_free>>;

constexpr std::string_view spaces = R"(\t-\r \u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF)";
constexpr std::string_view nonSpaces =
    R"(\u0000-\u0008\u000E-\u001F!-\u009F\u00A1-\u167F\u1681-\u1FFF\u200B-\u2027\u202A-\u202E)"
    R"(\u2030-\u205E\u2060-\u2FFF\u3001-\uFEFE\uFF00-\u{10FFFF})";

/// PCRE2 knows general categories only by their short names.
std::string_view propertyName(std::string_view name)
{
    static const std::map<std::string_view, std::string_view> shortNames = {
        {"Letter", "L"},
        {"Cased_Letter", "L&"},
        {"LC", "L&"},
        {"Uppercase_Letter", "Lu"},
        {"Lowercase_Letter", "Ll"},
        {"Titlecase_Letter", "Lt"},
        {"Modifier_Letter", "Lm"},
        {"Other_Letter", "Lo"},
        {"Mark", "M"},
        {"Combining_Mark", "M"},
        {"Nonspacing_Mark", "Mn"},
        {"Spacing_Mark", "Mc"},
        {"Enclosing_Mark", "Me"},
        {"Number", "N"},
        {"Decimal_Number", "Nd"},
        {"digit", "Nd"},
        {"Letter_Number", "Nl"},
        {"Other_Number", "No"},
        {"Punctuation", "P"},
        {"punct", "P"},
        {"Connector_Punctuation", "Pc"},
        {"Dash_Punctuation", "Pd"},
        {"Open_Punctuation", "Ps"},
        {"Close_Punctuation", "Pe"},
        {"Initial_Punctuation", "Pi"},
        {"Final_Punctuation", "Pf"},
        {"Other_Punctuation", "Po"},
        {"Symbol", "S"},
        {"Math_Symbol", "Sm"},
        {"Currency_Symbol", "Sc"},
        {"Modifier_Symbol", "Sk"},
        {"Other_Symbol", "So"},
        {"Separator", "Z"},
        {"Space_Separator", "Zs"},
        {"Line_Separator", "Zl"},
        {"Paragraph_Separator", "Zp"},
        {"Other", "C"},
        {"Control", "Cc"},
        {"cntrl", "Cc"},
        {"Format", "Cf"},
        {"Surrogate", "Cs"},
        {"Private_Use", "Co"},
        {"Unassigned", "Cn"},
    };
    if (name.starts_with("General_Category=") || name.starts_with("gc="))
        name.remove_prefix(name.find('=') + 1);
    const auto found = shortNames.find(name);
    return found == shortNames.end() ? name : found->second;
}

/// Rewrites the few things whose meaning differs between ECMA-262 and PCRE2.
struct Translator {
    std::string_view source;
    std::string out;
    bool pureEcma = true;
    bool inClass = false;

    size_t escape(size_t at)
    {
        const char name = byteAt(source, at + 1);
        const std::string_view rest = source.substr(at);
        if (isOneOf(name, "sSdDwW")) {
            const std::string_view set = name == 's' ? spaces : name == 'S' ? nonSpaces : rest.substr(0, 2);
            out += inClass ? std::string(set) : concat("[", set, "]");
            // In [\w-.] the hyphen is itself.
            const bool hyphen = inClass && byteAt(source, at + 2) == '-';
            out += hyphen ? "\\-" : "";
            return hyphen ? 3 : 2;
        }
        if (isOneOf(name, "pP") && byteAt(rest, 2) == '{' && rest.contains('}')) {
            out += concat(rest.substr(0, 3), propertyName(rest.substr(3, rest.find('}') - 3)), "}");
            return rest.find('}') + 1;
        }
        if (name == 'u' && isOneOf(byteAt(rest, 2), "dD") && rest.size() >= 12 && rest.substr(6).starts_with("\\u")) {
            const OwnedDocument pair(concat("\"", rest.substr(0, 12), "\""));
            if (pair.ok() && pair.root().text().size() == 4) {
                out += pair.root().text();
                return 12;
            }
        }
        pureEcma = pureEcma && (!isLetter(name) || isOneOf(name, "bBcfknrtuvx"));
        out += name == 'v' ? "\\u000B" : rest.substr(0, 2);
        return 2;
    }

    void run()
    {
        for (size_t at = 0; at < source.size();) {
            const char c = source[at];
            if (c == '\\') {
                at += escape(at);
                continue;
            }
            if (inClass && c == '[')
                out += "\\[";
            else if (inClass && c == '-' && byteAt(source, at + 1) == '\\' && isOneOf(byteAt(source, at + 2), "sSdDwW"))
                out += "\\-";
            else if (!inClass && c == '.' && !source.starts_with("(?s)"))
                out += R"([^\n\r\u2028\u2029])";
            else
                out += c;
            if (!inClass && c == '(' && isOneOf(byteAt(source, at + 1), "?*"))
                pureEcma = pureEcma && source[at + 1] == '?' && isOneOf(byteAt(source, at + 2), ":=!<");
            inClass = inClass ? c != ']' : c == '[';
            ++at;
        }
    }
};

Program compile(const std::string& pattern, uint32_t options, std::string& error)
{
    const std::unique_ptr<pcre2_compile_context, Freer<pcre2_compile_context_free>> context(
        pcre2_compile_context_create(nullptr));
    pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    options |= PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF |
               PCRE2_NEVER_BACKSLASH_C;
    int code = 0;
    size_t offset = 0;
    Program program(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.c_str()), pattern.size(), options, &code,
                                  &offset, context.get()));
    if (!program) {
        std::array<PCRE2_UCHAR, 200> message{};
        pcre2_get_error_message(code, message.data(), message.size());
        error = reinterpret_cast<const char*>(message.data());
    }
    return program;
}

/// One thread's working memory.
struct Matcher {
    std::unique_ptr<pcre2_match_data, Freer<pcre2_match_data_free>> data{pcre2_match_data_create(1, nullptr)};
    std::unique_ptr<pcre2_match_context, Freer<pcre2_match_context_free>> context{pcre2_match_context_create(nullptr)};
    std::unique_ptr<pcre2_jit_stack, Freer<pcre2_jit_stack_free>> stack{
        pcre2_jit_stack_create(32 << 10, 128 << 20, nullptr)};
    int64_t budget = 0;
    size_t position = 0;

    Matcher()
    {
        pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
        pcre2_set_callout(context.get(), &Matcher::charge, this);
    }

    static int charge(pcre2_callout_block* step, void* self)
    {
        auto& matcher = *static_cast<Matcher*>(self);
        matcher.budget -= 4 + std::abs(static_cast<int64_t>(step->current_position - matcher.position));
        matcher.position = step->current_position;
        return matcher.budget < 0 ? PCRE2_ERROR_CALLOUT : 0;
    }
};

} // namespace

/// PCRE2's match limit starts afresh at each position in the text, so a long text gets a program that reports its
/// steps.
struct Pattern::Programs {
    std::string translated;
    Program plain;
    Program metered;
    bool jit = false;
    /// Its repeated groups are calls, which capture nothing.
    bool folded = false;
    std::once_flag meteredReady;

    int match(std::string_view text, size_t from, int effort, pcre2_match_data* data);
};

Pattern::Pattern(std::string_view source)
    : m_source(source)
    , m_programs(std::make_unique<Programs>())
{
    Translator translator{source};
    translator.run();
    m_pureEcma = translator.pureEcma;
    m_programs->translated = std::move(translator.out);
    m_programs->plain = compile(m_programs->translated, 0, m_error);
    if (std::string folded = m_programs->plain ? "" : foldLongRepeats(m_programs->translated); !folded.empty()) {
        m_error.clear();
        m_programs->translated = std::move(folded);
        m_programs->plain = compile(m_programs->translated, 0, m_error);
        m_programs->folded = true;
    }
    m_programs->jit = m_programs->plain && pcre2_jit_compile(m_programs->plain.get(), PCRE2_JIT_COMPLETE) == 0;
}

Pattern::~Pattern() = default;

int Pattern::Programs::match(std::string_view text, size_t from, int effort, pcre2_match_data* data)
{
    constexpr size_t longestUnmetered = 400;
    thread_local Matcher matcher;
    const pcre2_code* program = plain.get();
    if (text.size() > longestUnmetered) {
        std::call_once(meteredReady, [&] {
            std::string tooLarge;
            metered = compile(translated, PCRE2_AUTO_CALLOUT, tooLarge);
            if (metered)
                pcre2_jit_compile(metered.get(), PCRE2_JIT_COMPLETE);
        });
        program = metered ? metered.get() : program;
        matcher.budget = 500'000 * effort + 50 * static_cast<int64_t>(text.size());
        matcher.position = 0;
    }
    pcre2_set_match_limit(matcher.context.get(), 10'000 * effort + 10 * text.size());
    const auto run = jit && program == plain.get() ? pcre2_jit_match : pcre2_match;
    return run(program, reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from, PCRE2_NO_UTF_CHECK,
               data ? data : matcher.data.get(), matcher.context.get());
}

std::optional<bool> Pattern::search(std::string_view text, int effort) const
{
    const int result = m_programs->match(text, 0, effort, nullptr);
    return result >= PCRE2_ERROR_NOMATCH ? std::optional(result >= 0) : std::nullopt;
}

std::optional<std::vector<Pattern::Group>> Pattern::find(std::string_view text, size_t from) const
{
    const pcre2_code* program = m_programs->plain.get();
    const std::unique_ptr<pcre2_match_data, Freer<pcre2_match_data_free>> data(
        pcre2_match_data_create_from_pattern(program, nullptr));
    const int result = m_programs->match(text, from, fullEffort, data.get());
    if (result < PCRE2_ERROR_NOMATCH || (result >= 0 && m_programs->folded))
        return std::nullopt;
    std::vector<Group> groups(result < 0 ? 0 : pcre2_get_ovector_count(data.get()));
    const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
    for (size_t i = 0; std::cmp_less(i, result); ++i) {
        if (offsets[2 * i] != PCRE2_UNSET)
            groups[i].span = Span{offsets[2 * i], offsets[2 * i + 1]};
    }
    uint32_t names = 0;
    uint32_t entrySize = 0;
    PCRE2_SPTR entry = nullptr;
    pcre2_pattern_info(program, PCRE2_INFO_NAMECOUNT, &names);
    pcre2_pattern_info(program, PCRE2_INFO_NAMEENTRYSIZE, &entrySize);
    pcre2_pattern_info(program, PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));
    // An entry is a group's number in two bytes, and then its name.
    for (; names > 0 && !groups.empty(); --names, entry += entrySize)
        groups[entry[0] << 8 | entry[1]].name = reinterpret_cast<const char*>(entry + 2);
    return groups;
}

} // namespace mendbench::schema
