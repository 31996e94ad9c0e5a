#pragma once

#include "json/value.h"

#include <optional>
#include <set>

namespace mendbench::readings {

/// The ISO codes that a sign, code or English name such as `$`, `EUR` or `euros` can stand for; empty if it is none.
const std::set<std::string>& currenciesFor(std::string_view mark);

/// What one output says about its currency. It is read when first asked.
class Currencies {
public:
    explicit Currencies(const json::Value& root)
        : m_root(root)
    {
    }

    /// Whether a mark can be dropped from an amount: neither its key nor the rest of the output names another currency.
    bool agreeWith(std::string_view mark, std::string_view key);

private:
    const json::Value& m_root;
    std::optional<std::set<std::string>> m_marks;
};

} // namespace mendbench::readings
