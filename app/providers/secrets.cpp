#include "providers/secrets.h"

#include <QRegularExpression>
#include <QUrl>

namespace mendbench::providers {
namespace {

constexpr size_t shortestRealKey = 12;

std::optional<ExtraKey> keyAt(const QString& name, const QString& value)
{
    static const QRegularExpression variable(R"(^\$\{(\w+)\}$)");
    static const QRegularExpression secretName(
        "((?<!cache.|cache)key|(?<!eos.|bos.|stop.|pad.)token|secret|password|auth|authorization|credentials?)$",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression secretValue(
        R"(^(Bearer \S+|(sk|xai|pplx)-[\w-]{12,}|(gsk|hf)_\w{12,}|AIza[\w-]{20,})$)");
    if (const QString named = variable.match(value).captured(1); !named.isEmpty())
        return ExtraKey{named.toStdString(), qEnvironmentVariable(qPrintable(named)).trimmed().toStdString()};
    if (!value.isEmpty() && (secretName.match(name).hasMatch() || secretValue.match(value).hasMatch()))
        return ExtraKey{name.toUpper().replace(QRegularExpression("\\W"), "_").toStdString(), value.toStdString(),
                        true};
    return std::nullopt;
}

} // namespace

Secrets::Secrets(std::vector<std::string> keys)
    : m_keys(std::move(keys))
{
}

std::string Secrets::hide(std::string text, bool isAnswer) const
{
    for (const std::string& key : m_keys) {
        if (key.size() < (isAnswer ? shortestRealKey : 4))
            continue;
        const QByteArray plain = QByteArray::fromStdString(key);
        QByteArray hidden = QByteArray::fromStdString(text);
        for (const QByteArray& spelling : {plain, QByteArray(plain).replace("/", "\\/"), plain.toPercentEncoding()})
            hidden.replace(spelling, QByteArrayView(placeholder));
        text = hidden.toStdString();
    }
    return text;
}

size_t Secrets::unfinishedKeyIn(std::string_view text) const
{
    size_t longest = 0;
    for (const std::string& key : m_keys) {
        size_t size = key.size() < shortestRealKey || text.ends_with(key) ? 0 : std::min(text.size(), key.size());
        while (size > 0 && !key.starts_with(text.substr(text.size() - size)))
            --size;
        longest = std::max(longest, size);
    }
    return longest;
}

void replaceKeys(json::Json& fields, const std::function<std::string(const ExtraKey&)>& replacement)
{
    if (!fields.is_structured())
        return;
    for (const auto& [name, value] : fields.items()) {
        if (!value.is_string())
            replaceKeys(value, replacement);
        else if (const auto key = keyAt(QString::fromStdString(name), QString::fromStdString(value.get<std::string>())))
            value = replacement(*key);
    }
}

std::vector<ExtraKey> keysIn(std::string_view extraFields)
{
    std::vector<ExtraKey> keys;
    json::Json fields = json::parseJson(extraFields);
    replaceKeys(fields, [&](const ExtraKey& key) { return keys.emplace_back(key).value; });
    return keys;
}

} // namespace mendbench::providers
