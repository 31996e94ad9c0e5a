#pragma once

#include "ui/common/banner.h"

class QPushButton;

namespace mendbench::ui {

class Session;

/// Says what is on loan, and offers to adopt its recipe or go back.
class LoanBanner final : public QWidget {
    Q_OBJECT

public:
    explicit LoanBanner(Session& session);

    void setAbout(const QString& text, const Look& look);
    void setPresenting(bool presenting);

private:
    void refresh();

    Session& m_session;
    Banner* m_banner;
    QPushButton* m_adopt;
    QPushButton* m_back;
    bool m_presenting = false;
};

/// Ends any loan, after asking what to do with edits to it. False if the user cancels.
bool leaveLoan(Session& session, QWidget* parent);

} // namespace mendbench::ui
