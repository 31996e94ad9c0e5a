#include "logs/folder.h"

#include "logs/log.h"
#include "runner/parallel.h"
#include "system/files.h"

#include <QCollator>
#include <QRegularExpression>

#include <expected>
#include <filesystem>
#include <ranges>

namespace mendbench::logs {
namespace {

using namespace json;
namespace fs = std::filesystem;

/// Calls `work(path)` on every core, and `deliver(result)` in order.
template <typename Work, typename Deliver>
void forEachFile(const QStringList& paths, const std::stop_token& stop, Work work, Deliver deliver)
{
    constexpr qsizetype batchSize = 32;
    const auto workOnBatch = [&](size_t batch) {
        const QStringList some = paths.mid(static_cast<qsizetype>(batch) * batchSize, batchSize);
        return some | std::views::transform(work) | std::ranges::to<std::vector>();
    };
    runner::forEachInOrder(
        runner::coreCount(), 2 * runner::coreCount(), stop, runner::countTo((paths.size() + batchSize - 1) / batchSize),
        [&] { return workOnBatch; }, [&](const auto& results) { std::ranges::for_each(results, deliver); });
}

bool isLogFile(const QString& path)
try {
    return hasLogSuffix(path) ||
           (path.endsWith(".json") && looksLikeLog(system::readTextFile(path, qint64{512} << 20)));
} catch (const system::FileError&) {
    return false; // it is then taken as an output, whose record names the fault
}

QString withSlash(const QString& folder)
{
    return folder.endsWith('/') ? folder : folder + '/';
}

/// Unlike Qt's, this listing asks the system nothing about each file.
QStringList filesIn(const QString& folder)
{
    QCollator order{QLocale(QLocale::English)};
    order.setNumericMode(true);
    std::vector<std::pair<QCollatorSortKey, QString>> found;
    std::error_code failure;
    std::error_code ignored;
    const QString prefix = withSlash(folder);
    for (fs::recursive_directory_iterator entries(prefix.toStdString(), fs::directory_options::skip_permission_denied,
                                                  failure);
         !failure && entries != end(entries); entries.increment(failure)) {
        const QString path = system::toQString(entries->path().native());
        if (path[path.lastIndexOf('/') + 1] == '.')
            entries.disable_recursion_pending();
        else if (entries->is_regular_file(ignored) && !isCompanion(path))
            found.emplace_back(order.sortKey(path.sliced(prefix.size())), path);
    }
    if (failure)
        throw system::FileError(folder, system::toQString(failure.message()));
    std::ranges::sort(found, [](const auto& a, const auto& b) { return a.first < b.first; });
    return found | std::views::values | std::ranges::to<QStringList>();
}

/// A record's JSON, or why there is none.
std::expected<std::string, std::string> recordOfFile(const QString& path, qsizetype folderLength)
try {
    qint64 modified = 0;
    const std::string text = system::readTextFile(path, system::defaultFileLimit, &modified);
    if (!QByteArrayView(text).isValidUtf8())
        throw system::FileError(path, "it is not UTF-8 text");
    return concat(R"({"id":)", quote(path.sliced(folderLength).toStdString()), R"(,"time":)", std::to_string(modified),
                  R"(,"output":)", quote(text), "}");
} catch (const system::FileError& error) {
    return std::unexpected(error.what());
}

} // namespace

bool isCompanion(const QString& path)
{
    const QStringView name = QStringView(path).sliced(path.lastIndexOf('/') + 1);
    const auto endsWith = [&](const char* end) { return name.endsWith(QLatin1String(end), Qt::CaseInsensitive); };
    static const QRegularExpression readMe(R"(^readme(\.\w+)?$)", QRegularExpression::CaseInsensitiveOption);
    return std::ranges::any_of(std::array{"schema.json", "schema.yaml", "schema.yml", ".mendbench.json"}, endsWith) ||
           (name.startsWith(QLatin1String("readme"), Qt::CaseInsensitive) && readMe.match(name).hasMatch());
}

FolderFiles listFolder(const QString& folder, const std::stop_token& stop)
{
    FolderFiles files;
    forEachFile(
        filesIn(folder), stop, [](const QString& path) { return std::pair(path, isLogFile(path)); },
        [&](const std::pair<QString, bool>& file) { (file.second ? files.logs : files.outputs) << file.first; });
    return files;
}

void spoolFolder(const QString& folder, const QStringList& files, Spool& spool)
{
    size_t number = 0;
    forEachFile(
        files, spool.stop(),
        [length = withSlash(folder).size()](const QString& path) { return recordOfFile(path, length); },
        [&](const std::expected<std::string, std::string>& record) {
            record ? spool.addRecord(++number, *record) : spool.addError(++number, record.error());
        });
}

} // namespace mendbench::logs
