#include "ui/logs/log_controller.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace mendbench::ui {

using namespace logs;

LogController::LogController(Session& session)
    : m_session(session)
    , m_reading([this](const QString& problem) {
        m_session.report(problem);
        m_follow.stop();
        emit viewChanged();
    })
    , m_selecting(session.reporter())
{
    m_rejudge.setSingleShot(true);

    m_follow.setInterval(1000);
    connect(&m_rejudge, &QTimer::timeout, this, [this] { read(m_index ? Read::Rejudge : Read::Afresh); });
    connect(&m_follow, &QTimer::timeout, this, &LogController::lookForGrowth);
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Session::Logs) != 0)
            reload();
        else if ((parts & (Session::Schema | Session::Rules)) != 0)
            contractChanged(parts);
    });
    m_stale = !session.own().workspace().logs.isEmpty();
}

void LogController::open(const QStringList& paths, const Mapping& fields)
{
    QStringList absolute;
    for (const QString& path : paths)
        absolute << QFileInfo(path).absoluteFilePath();
    if (absolute == m_session.own().workspace().logs && fields == m_session.own().workspace().logFields)
        return reload();
    m_session.own().edit(tr("Open Log"), [&](store::Workspace& workspace) {
        workspace.logs = absolute;
        workspace.logFields = fields;
    });
}

void LogController::reload()
{
    m_reading.cancel();
    m_selecting.cancel();
    m_rejudge.stop();
    m_index.reset();
    m_view.reset();
    m_query = {};
    m_preferOwn = true;
    m_stale = true;
    setActive(m_active);
    emit viewChanged();
}

void LogController::setActive(bool active)
{
    m_active = active;
    if (active)
        catchUp();
}

void LogController::catchUp()
{
    if (std::exchange(m_stale, false))
        read(m_index ? Read::Rejudge : Read::Afresh);
}

void LogController::contractChanged(unsigned parts)
{
    // Someone who edits the schema beside a log wants to see that schema's effect.
    if (m_active && (parts & Session::Schema) != 0)
        m_preferOwn = false;
    if (!m_active)
        m_stale = true;
    else if (m_session.own().recipe().contract().schema->ok() || !m_index)
        m_rejudge.start();
    emit viewChanged();
}

void LogController::preferOwnSchemas(bool prefer)
{
    m_preferOwn = prefer;
    m_stale = false;
    read(m_index ? Read::Rejudge : Read::Afresh);
}

void LogController::setQuery(const Query& query)
{
    m_query = query;
    select();
}

void LogController::setFollowing(bool follow)
{
    if (follow)
        m_follow.start();
    else
        m_follow.stop();
}

void LogController::stop()
{
    m_reading.cancel();
    emit viewChanged();
}

void LogController::lookForGrowth()
{
    if (!m_index || !isIdle() || m_stale || m_index->progress < 1)
        return;
    const Log& log = m_index->log;
    for (size_t file = 0; file < log.size(); ++file) {
        const bool grown = log[file]->size() > m_index->ends[file];
        if (log[file]->wasRewritten(m_index->ends[file]) || (grown && file + 1 < log.size()))
            return read(Read::Afresh);
        if (grown)
            return read(Read::Grown);
    }
}

void LogController::read(Read how)
{
    const store::Workspace& workspace = m_session.own().workspace();
    if (workspace.logs.isEmpty())
        return;
    // A log that is judged again keeps its old rows on show until the new ones are whole.
    const auto showPart = [this](const IndexPtr& part, double share) {
        if (part) {
            m_index = part;
            select();
        }
        emit progressed(share);
    };
    const auto needMapping = [this](const std::vector<std::string>& samples) { emit mappingNeeded(samples); };
    repair::Recipe wanted = workspace.recipe;
    wanted.ownSchemas = m_preferOwn;
    const repair::CompiledRecipe recipe =
        how == Read::Grown ? m_index->recipe : m_session.own().recipe().changedTo(std::move(wanted));
    m_reading.start(
        [=, paths = workspace.logs, fields = workspace.logFields,
         earlier = m_index](const LatestJob::Context& context) -> IndexPtr {
            QElapsedTimer clock;
            size_t shownRows = 0;
            const auto partial = [&](const Index& index) {
                if (clock.isValid() && clock.elapsed() < 100)
                    return;
                clock.start();
                constexpr size_t mostCopied = 300'000;
                const bool copy = !earlier && index.rows.size() > 3 * shownRows && index.rows.size() < mostCopied &&
                                  index.progress < 1;
                shownRows = copy ? index.rows.size() : shownRows;
                context.post([showPart, part = copy ? std::make_shared<const Index>(index) : nullptr,
                              share = index.progress] { showPart(part, share); });
            };
            try {
                const Log log = how == Read::Afresh ? openLog(paths, fields, context.stop) : earlier->log;
                return std::make_shared<const Index>(
                    buildIndex(log, recipe, context.stop, partial, how == Read::Grown ? earlier.get() : nullptr));
            } catch (const UnknownFormat& unknown) {
                context.post([needMapping, samples = unknown.samples] { needMapping(samples); });
                return nullptr;
            }
        },
        [this, how](const IndexPtr& index) {
            if (how != Read::Grown) {
                Baseline baseline(how == Read::Rejudge ? m_index->rows.size() : 0);
                if (!baseline.empty())
                    std::ranges::transform(m_index->rows, baseline.begin(), &Row::verdict);
                // While a schema is being typed, the verdicts may not change at all; the last real flips then stay on
                // show.
                if (baseline.empty() || !std::ranges::equal(baseline, index->rows, {}, {}, &Row::verdict))
                    m_baseline = std::make_shared<const Baseline>(std::move(baseline));
            }
            m_index = index;
            if (index)
                select();
            else
                emit viewChanged();
        });
    emit progressed(0);
}

void LogController::select()
{
    if (!m_index)
        return;
    m_selecting.start(
        [index = m_index, query = m_query,
         baseline = m_index->progress < 1 ? nullptr : m_baseline](const LatestJob::Context& context) {
            static const Baseline none;
            return std::make_shared<const View>(makeView(index, query, baseline ? *baseline : none, context.stop));
        },
        [this](ViewPtr view) {
            m_view = std::move(view);
            emit viewChanged();
        });
}

} // namespace mendbench::ui
