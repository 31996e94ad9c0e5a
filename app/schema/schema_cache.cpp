#include "schema/schema_cache.h"

#include "schema/node.h"

#include <bit>
#include <cstring>
#include <utility>

namespace mendbench::schema {
namespace {

size_t memoryOf(const Schema& schema)
{
    return 4096 + 8 * schema.text().size() + (schema.ok() ? schema.nodeCount() * sizeof(Node) : 0);
}

/// Each line of a log may bring a schema. Four lanes at once are three times as quick as std::hash.
size_t hashOf(std::string_view text)
{
    constexpr uint64_t scatter = 0x9E3779B97F4A7C15;
    std::array<uint64_t, 4> lanes{};
    for (std::array<uint64_t, 4> words{}; text.size() >= sizeof words; text.remove_prefix(sizeof words)) {
        std::memcpy(words.data(), text.data(), sizeof words);
#pragma GCC unroll 4
        for (size_t i = 0; i < lanes.size(); ++i)
            lanes[i] = std::rotl((lanes[i] ^ words[i]) * scatter, 29);
    }
    const std::hash<std::string_view> standard;
    return standard(text) ^ standard({reinterpret_cast<const char*>(lanes.data()), sizeof lanes});
}

} // namespace

SchemaPtr SchemaCache::find(std::string_view text, std::string_view tool, const std::function<SchemaPtr()>& compile)
{
    const size_t hash = hashOf(text) ^ (tool.empty() ? 0 : hashOf(tool) * 31);
    {
        const std::shared_lock lock(m_mutex);
        const auto found = m_byHash.find(hash);
        if (found != m_byHash.end() && found->second.tool == tool && found->second.schema->text() == text)
            return found->second.schema;
    }
    SchemaPtr schema = compile();
    keep(hash, {std::string(tool), schema});
    return schema;
}

void SchemaCache::keep(size_t hash, Entry entry)
{
    constexpr size_t alwaysKept = 1500;
    constexpr size_t mostBytes = size_t{96} << 20;
    const std::scoped_lock lock(m_mutex);
    // Among so many, most are met only once, and keeping those would cost more than it saves.
    if (m_byHash.size() >= alwaysKept) {
        m_metOnce.resize(size_t{1} << 17);
        if (std::exchange(m_metOnce[hash % m_metOnce.size()], hash) != hash)
            return;
    }
    // Dropping one at random keeps most of a rotation that is too long; dropping the oldest would keep none of it.
    while (m_bytes > mostBytes) {
        size_t& dropped = m_hashes[hash % m_hashes.size()];
        m_bytes -= memoryOf(*m_byHash.extract(dropped).mapped().schema);
        dropped = m_hashes.back();
        m_hashes.pop_back();
    }
    const size_t bytes = memoryOf(*entry.schema);
    if (m_byHash.emplace(hash, std::move(entry)).second) {
        m_hashes.push_back(hash);
        m_bytes += bytes;
    }
}

} // namespace mendbench::schema
