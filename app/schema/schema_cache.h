#pragma once

#include "schema/schema.h"

#include <functional>
#include <shared_mutex>
#include <unordered_map>

namespace mendbench::schema {

/// Compiled schemas, for logs that carry one on every line. Its memory is bounded, and threads can share it.
class SchemaCache {
public:
    /// The schema for a text and a tool's name. `compile` makes it if it is not kept.
    SchemaPtr find(std::string_view text, std::string_view tool, const std::function<SchemaPtr()>& compile);

private:
    struct Entry {
        std::string tool;
        SchemaPtr schema;
    };
    void keep(size_t hash, Entry entry);

    mutable std::shared_mutex m_mutex;
    std::unordered_map<size_t, Entry> m_byHash;
    std::vector<size_t> m_hashes;
    /// By the low bits of their hashes: schemas that were met once and not kept.
    std::vector<size_t> m_metOnce;
    size_t m_bytes = 0;
};

} // namespace mendbench::schema
