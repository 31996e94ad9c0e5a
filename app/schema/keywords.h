#pragma once

#include "json/value.h"

#include <functional>
#include <optional>

namespace mendbench::schema {

enum class Draft : uint8_t { Four, Six, Seven, Y2019, Y2020 };
enum class Vocabulary : uint8_t { Core, Applicator, Unevaluated, Validation, Format, Notes };

struct Dialect {
    Draft draft = Draft::Y2020;
    /// False when the schema names no draft. Older spellings, as OpenAPI 3.0 has them, then keep their meaning.
    bool declared = false;
    unsigned vocabularies = ~0U;

    bool has(Vocabulary vocabulary) const { return (vocabularies >> static_cast<unsigned>(vocabulary) & 1) != 0; }
    /// Before 2019-09, `$ref` replaces the keywords beside it.
    bool referenceStandsAlone() const { return draft < Draft::Y2019; }
};

/// The draft whose official meta-schema has this address, with or without "#" and with either scheme.
std::optional<Draft> draftOf(std::string_view uri);

/// A keyword's value, if the object has it and the dialect gives it a meaning.
const json::Value* keyword(const json::Value& schema, std::string_view name, Dialect dialect);
/// In any draft.
bool isKeyword(std::string_view name);
/// Whether the keyword can make a value fail, as `title` and `$id` cannot.
bool checksValues(std::string_view name);
/// Visits the schemas directly inside a schema.
void forEachSubschema(const json::Value& schema, Dialect dialect, const std::function<void(const json::Value&)>& visit);

struct Malformation {
    const json::Value* at;
    std::string message;
    bool warning = false;
};

/// Checks one schema's own keywords, not those of the schemas inside it. With `suggests`, it also warns of keys that
/// seem to be slips.
void checkKeywords(const json::Value& schema, Dialect dialect, std::vector<Malformation>& found, bool suggests);
/// The first fault in a schema or any schema inside it. This stands in for the official meta-schemas.
std::optional<Malformation> findMalformation(const json::Value& schema, Dialect dialect);

/// A set of types has one bit for each json::Kind, and this one.
constexpr unsigned integerType = 1U << 6;
constexpr unsigned anyType = 0x7F;
/// The bit for a type name, or 0.
unsigned typeBit(std::string_view name);

/// The one choice that `word` is probably a slip for.
std::optional<std::string_view> nearMiss(std::string_view word, const std::vector<std::string_view>& choices);

} // namespace mendbench::schema
