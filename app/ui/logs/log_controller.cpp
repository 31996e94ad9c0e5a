#include "ui/logs/log_controller.h"

#include "logs/doubts.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include <ranges>

namespace mendbench::ui {

using namespace logs;

LogController::LogController(Session& session)
    : m_session(session)
    , m_reading([this](const QString& problem) {
        m_session.report(problem);
        m_follow.stop();
        emit viewChanged();
    })
    , m_surveying(session.reporter())
    , m_selecting(session.reporter())
{
    m_rejudge.setSingleShot(true);

    m_follow.setInterval(1000);
    connect(&m_rejudge, &QTimer::timeout, this, [this] { read(m_index ? Read::Rejudge : Read::Afresh); });
    connect(&m_follow, &QTimer::timeout, this, &LogController::lookForGrowth);
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Session::Logs) != 0)
            reload();
        else if ((parts & (Session::Schema | Session::Rules | Session::Fixes | Session::Answers)) != 0)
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
    m_surveying.cancel();
    m_index.reset();
    m_survey.reset();
    m_fields.clear();
    m_columns.clear();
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
    if (m_active && (parts & Session::Schema) != 0 && std::exchange(m_preferOwn, false) && m_index &&
        m_index->withOwnSchema > 0)
        m_session.inform(tr(
            "Every record is now judged by the workspace's schema. The box above the totals goes back to their own."));
    const schema::Schema& schema = *m_session.own().recipe().contract().schema;
    if (!m_active)
        m_stale = true;
    else if (schema.ok() || schema.awaitsTool() || !m_index)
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
    survey();
    select();
}

void LogController::setColumns(std::vector<std::string> fields)
{
    m_columns = std::move(fields);
    if (m_query.sortKey == SortKey::Field && std::ranges::count(m_columns, m_query.sortField) == 0)
        m_query.sortKey = SortKey::Line;
    setQuery(m_query);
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
    m_surveying.cancel();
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
    const auto needMapping = [this](const UnknownFormat& log) { emit mappingNeeded(log); };
    repair::Recipe wanted = workspace.recipe;
    wanted.ownSchemas = m_preferOwn;
    const repair::CompiledRecipe recipe =
        how == Read::Grown ? m_index->recipe : m_session.own().recipe().changedTo(std::move(wanted));
    m_reading.start(
        [=, paths = workspace.logs, fields = workspace.logFields, decisions = workspace.decisions,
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
                // The sample schema says nothing about someone's own log.
                if (how == Read::Afresh)
                    questionGuesses(log, recipe, recipe->schema != store::defaultSchema());
                return std::make_shared<const Index>(buildIndex(
                    log, recipe, context.stop, partial, how == Read::Grown ? earlier.get() : nullptr, decisions));
            } catch (const UnknownFormat& unknown) {
                context.post([needMapping, unknown] { needMapping(unknown); });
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
            if (how == Read::Afresh) {
                m_surveying.cancel();
                m_survey.reset();
            }
            m_index = index;
            if (!index)
                return emit viewChanged();
            select();
            survey();
        });
    emit progressed(0);
}

void LogController::survey()
{
    if (!m_index || m_index->progress < 1)
        return;
    std::vector<std::string> wanted = m_columns;
    std::ranges::copy(m_query.breakdown, std::back_inserter(wanted));
    std::ranges::copy(std::views::keys(m_query.values), std::back_inserter(wanted));
    std::ranges::sort(wanted);
    wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
    const bool hasFields =
        m_survey && std::ranges::all_of(wanted, [this](const std::string& field) { return m_survey->find(field); });
    if (m_surveying.running() ? wanted == m_surveyed : hasFields && m_survey->end == m_index->ends)
        return;
    m_surveyed = wanted;
    m_surveying.start(
        [index = m_index, wanted, earlier = hasFields ? m_survey : nullptr](const LatestJob::Context& context) {
            return std::pair(std::make_shared<const Survey>(surveyOf(*index, wanted, context.stop, earlier.get())),
                             fieldsOf(index->log));
        },
        [this](std::pair<SurveyPtr, std::vector<std::string>> found) {
            std::tie(m_survey, m_fields) = std::move(found);
            select();
        });
}

void LogController::select()
{
    if (!m_index)
        return;
    m_selecting.start(
        [index = m_index, survey = m_survey, earlier = m_view, query = m_query,
         baseline = m_index->progress < 1 ? nullptr : m_baseline](const LatestJob::Context& context) {
            static const Baseline none;
            const bool known = earlier && earlier->index == index && earlier->survey == survey;
            return std::make_shared<const View>(makeView(known ? Findings(*earlier) : Findings(index, survey), query,
                                                         baseline ? *baseline : none, context.stop));
        },
        [this](ViewPtr view) {
            m_view = std::move(view);
            emit viewChanged();
        });
}

} // namespace mendbench::ui
