#include "repair/decisions.h"

#include "json/document.h"

namespace mendbench::repair {
namespace {

/// FNV-1a, since the digest is stored and so must be the same everywhere.
std::string digestOf(std::string_view text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : text)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), hash, 16).ptr};
}

} // namespace

std::string Decisions::keyOf(const Case& subject)
{
    return json::concat(digestOf(subject.output), "-", digestOf(subject.tool + digestOfJson(inputText(subject.input))));
}

std::string Decisions::digestOfJson(std::string_view output)
{
    const json::Document document(output);
    return digestOf(document.ok() ? compact(document.root()) : std::string(output));
}

const Decision* Decisions::find(std::string_view key) const
{
    for (const Layer* layer = m_latest.get(); layer; layer = layer->earlier.get()) {
        if (const auto found = layer->decisions.find(key); found != layer->decisions.end())
            return found->second.isEmpty() ? nullptr : &found->second;
    }
    return nullptr;
}

const Decision* Decisions::find(const Case& subject) const
{
    // Most cases are ruled out by their output, which spares reading their input.
    const std::string start = m_latest ? digestOf(subject.output) : "";
    for (const Layer* layer = m_latest.get(); layer; layer = layer->earlier.get()) {
        if (const auto near = layer->decisions.lower_bound(start);
            near != layer->decisions.end() && near->first.starts_with(start))
            return find(keyOf(subject));
    }
    return nullptr;
}

const std::string& Decisions::expectedOf(const Case& subject) const
{
    const Decision* decision = find(subject);
    return decision && !decision->expected.empty() ? decision->expected : subject.expected;
}

Case Decisions::applied(Case subject) const
{
    subject.expected = expectedOf(subject);
    return subject;
}

void Decisions::set(ByCase changed)
{
    if (changed.empty())
        return;
    Layer layer{std::move(changed), m_latest};
    // Merging layers of like size keeps their number, and the copying, logarithmic.
    while (layer.earlier && layer.earlier->decisions.size() <= 2 * layer.decisions.size()) {
        layer.decisions.insert(layer.earlier->decisions.begin(), layer.earlier->decisions.end());
        layer.earlier = layer.earlier->earlier;
    }
    m_latest = std::make_shared<const Layer>(std::move(layer));
}

Decisions::ByCase Decisions::all() const
{
    ByCase merged;
    for (const Layer* layer = m_latest.get(); layer; layer = layer->earlier.get())
        merged.insert(layer->decisions.begin(), layer->decisions.end());
    std::erase_if(merged, [](const auto& entry) { return entry.second.isEmpty(); });
    return merged;
}

} // namespace mendbench::repair
