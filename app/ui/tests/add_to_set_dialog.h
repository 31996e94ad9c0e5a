#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QComboBox;

namespace mendbench::ui {

/// Asks which test set some cases go into, and adds them.
class AddToSetDialog final : public QDialog {
    Q_OBJECT

public:
    /// `save` gives the workspace a file, if the user agrees. A set other than the kept outputs needs one.
    AddToSetDialog(Session& session, std::vector<repair::Case> cases, std::function<bool()> save, QWidget* parent);

    void accept() override;

private:
    Session& m_session;
    std::vector<repair::Case> m_cases;
    std::function<bool()> m_save;
    QComboBox* m_name;
};

} // namespace mendbench::ui
