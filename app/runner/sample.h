#pragma once

#include <random>
#include <vector>

namespace mendbench::runner {

constexpr unsigned defaultSeed = 1;

/// A random sample of items that come one at a time, in memory for the sample alone. The same items, size and seed
/// always give the same sample, so a second comparison finds its replies in the cache.
template <typename Item>
class Sample {
public:
    explicit Sample(size_t size, unsigned seed = defaultSeed)
        : m_size(size)
        , m_random(seed)
    {
    }

    void offer(Item item)
    {
        ++m_offered;
        if (m_items.size() < m_size)
            m_items.push_back(std::move(item));
        else if (const size_t slot = m_random() % m_offered; slot < m_size)
            m_items[slot] = std::move(item);
    }

    std::vector<Item> take() { return std::move(m_items); }

private:
    size_t m_size;
    std::mt19937_64 m_random;
    size_t m_offered = 0;
    std::vector<Item> m_items;
};

} // namespace mendbench::runner
