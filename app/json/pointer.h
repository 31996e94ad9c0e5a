#pragma once

#include "json/value.h"

namespace mendbench::json {

/// Extends a JSON Pointer by one key, escaping it.
std::string childPointer(std::string_view pointer, std::string_view key);
std::vector<std::string> pointerTokens(std::string_view pointer);
/// Empty for the root.
std::string lastToken(std::string_view pointer);
std::string_view parentPointer(std::string_view pointer);
/// Null if there is no such value.
const Value* resolve(const Value& root, std::string_view pointer);
/// The pointer with "*" for each token that is a number, as positions in lists are.
std::string placeOf(std::string_view pointer);
/// The values at a place: a pointer in which "*" stands for every item or member.
std::vector<const Value*> valuesAt(const Value& root, std::string_view place);

/// Finds where each node lies in its document, after one linear pass.
class Locator {
public:
    explicit Locator(const Value& root);

    /// A key has the pointer of its value. With `anyIndex`, list positions read "*".
    std::string pointer(const Value& value, bool anyIndex = false) const;
    /// Null for the root.
    const Value* parent(const Value& value) const;

private:
    struct Link {
        uint32_t parent = 0;
        uint32_t index = 0;
    };
    const Value* m_root;
    std::vector<Link> m_links;
};

} // namespace mendbench::json
