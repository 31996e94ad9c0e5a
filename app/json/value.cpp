#include "json/value.h"

#include "json/decimal.h"

#include <unordered_map>

namespace mendbench::json {
namespace {

uint64_t mix(uint64_t seed, uint64_t value)
{
    seed = (seed ^ value) * 0x9E3779B97F4A7C15;
    return seed ^ (seed >> 29);
}

template <typename ChildHash>
uint64_t hashNode(const Value& value, ChildHash childHash)
{
    const uint64_t seed = mix(0x51ED, static_cast<uint64_t>(value.kind()));
    if (value.isNumber())
        return mix(seed, Decimal(value.text()).hash());
    if (!value.isContainer())
        return mix(seed, std::hash<std::string_view>()(value.text()));
    uint64_t result = seed;
    for (const Value& item : value.items())
        result = mix(result + 1, childHash(item));
    for (const auto [key, member] : value.members())
        result += mix(mix(seed, childHash(key)), childHash(member));
    return result;
}

bool equalObjects(const Value& left, const Value& right)
{
    constexpr size_t largestSearched = 16;
    std::unordered_map<std::string_view, const Value*> index;
    if (right.size() > largestSearched) {
        for (const auto [key, value] : right.members())
            index.emplace(key.text(), &value);
    }
    const Value* twin = &right + 1;
    for (const auto [key, value] : left.members()) {
        const Value* other = twin + 1;
        if (twin->text() != key.text()) {
            if (key.isRepeatedKey())
                return false;
            other = index.empty() ? right.find(key.text()) : index[key.text()];
        }
        if (!other || !equal(value, *other))
            return false;
        twin = twin[1].after();
    }
    return true;
}

struct Printer {
    bool indented = false;
    std::string_view gap;
    size_t limit = std::string::npos;
    std::string out;

    void separate(bool first, size_t depth)
    {
        out += first ? "" : ",";
        if (indented)
            out.append("\n").append(2 * depth, ' ');
        else if (!first)
            out += gap;
    }

    void write(const Value& value, size_t depth)
    {
        if (value.isString())
            return appendQuoted(out, value.text().substr(0, limit));
        if (!value.isContainer()) {
            out += value.text().substr(0, limit);
            return;
        }
        out += value.isArray() ? '[' : '{';
        for (const Value* child = &value + 1; child != value.after() && out.size() < limit; child = child->after()) {
            separate(child == &value + 1, depth + 1);
            if (value.isObject()) {
                write(*child++, depth);
                out.append(":").append(gap);
            }
            write(*child, depth + 1);
        }
        if (value.size() > 0)
            separate(true, depth);
        out += value.isArray() ? ']' : '}';
    }

    std::string of(const Value& value)
    {
        write(value, 0);
        return std::move(out);
    }
};

} // namespace

bool equal(const Value& left, const Value& right)
{
    if (left.kind() != right.kind() || left.size() != right.size())
        return false;
    if (left.isObject())
        return equalObjects(left, right);
    if (left.isArray()) {
        const Value* other = &right + 1;
        for (const Value& item : left.items()) {
            if (!equal(item, *other))
                return false;
            other = other->after();
        }
        return true;
    }
    return left.text() == right.text() || (left.isNumber() && Decimal(left.text()) == Decimal(right.text()));
}

uint64_t hash(const Value& value)
{
    return hashNode(value, hash);
}

std::vector<uint64_t> hashAll(const Value& root)
{
    std::vector<uint64_t> hashes(root.after() - &root);
    for (size_t i = hashes.size(); i-- > 0;)
        hashes[i] = hashNode((&root)[i], [&](const Value& child) { return hashes[&child - &root]; });
    return hashes;
}

std::string compact(const Value& value)
{
    return Printer().of(value);
}

std::string pretty(const Value& value)
{
    return Printer{true, " "}.of(value);
}

std::string preview(const Value& value, size_t limit)
{
    if (value.isString())
        return quote(shortened(value.text(), limit));
    constexpr size_t longestCharacter = 4;
    return shortened(Printer{false, " ", (limit + 1) * longestCharacter}.of(value), limit);
}

} // namespace mendbench::json
