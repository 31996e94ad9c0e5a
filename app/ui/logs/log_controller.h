#pragma once

#include "logs/view.h"
#include "ui/session/session.h"

namespace mendbench::ui {

using ViewPtr = std::shared_ptr<const logs::View>;

/// Opens the workspace's logs, judges them in the background whenever the contract changes, and selects rows from them.
class LogController final : public QObject {
    Q_OBJECT

public:
    explicit LogController(Session& session);

    /// Makes these the workspace's logs.
    void open(const QStringList& paths, const logs::Mapping& fields = {});
    void reload();
    /// While inactive, it puts off judging again.
    void setActive(bool active);
    /// Does what was put off.
    void catchUp();

    /// Null while no log is open.
    const ViewPtr& view() const { return m_view; }
    bool isReading() const { return m_reading.running(); }
    bool isIdle() const
    {
        return !isReading() && !m_surveying.running() && !m_selecting.running() && !m_rejudge.isActive();
    }
    const logs::Query& query() const { return m_query; }
    void setQuery(const logs::Query& query);
    /// Every field of the open log that can be a column, a filter or a breakdown.
    const std::vector<std::string>& fields() const { return m_fields; }
    /// The fields that the table shows beside its own columns.
    const std::vector<std::string>& columns() const { return m_columns; }
    void setColumns(std::vector<std::string> fields);
    bool prefersOwnSchemas() const { return m_preferOwn; }
    void preferOwnSchemas(bool prefer);
    void setFollowing(bool follow);
    void stop();

signals:
    void viewChanged();
    /// From 0 to 1.
    void progressed(double share);
    void mappingNeeded(const mendbench::logs::UnknownFormat& log);

private:
    enum class Read { Afresh, Rejudge, Grown };

    void read(Read how);
    /// Reads the fields that are in use, unless they are known already.
    void survey();
    void select();
    void lookForGrowth();
    void contractChanged(unsigned parts);

    Session& m_session;
    logs::IndexPtr m_index;
    logs::SurveyPtr m_survey;
    std::vector<std::string> m_fields;
    std::vector<std::string> m_columns;
    /// What the survey in hand, or on its way, was asked for.
    std::vector<std::string> m_surveyed;
    ViewPtr m_view;
    logs::Query m_query;
    std::shared_ptr<const logs::Baseline> m_baseline = std::make_shared<const logs::Baseline>();
    bool m_preferOwn = true;
    bool m_active = false;
    bool m_stale = false;
    QTimer m_rejudge;
    QTimer m_follow;
    LatestJob m_reading;
    LatestJob m_surveying;
    LatestJob m_selecting;
};

} // namespace mendbench::ui
