#pragma once

#include "logs/log.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

class RecordTree;

/// Asks which fields of a log hold what, starting from a guess, and previews the first records as they would be read.
class MappingDialog final : public QDialog {
    Q_OBJECT

public:
    /// `log.cause`, if any, is shown as the reason for asking.
    MappingDialog(const logs::UnknownFormat& log, const logs::Mapping& given, QWidget* parent);

    logs::Mapping mapping() const;

private:
    void takeRecords(logs::Mapping given);
    void setRole(const std::string& role);
    void assign(QString path);
    void preview();

    /// What a nested list is taken from, and the records as the log was last read.
    std::vector<json::OwnedDocument> m_documents;
    std::vector<std::string> m_asRead;
    std::vector<json::OwnedDocument> m_samples;
    /// Their calls are found without any field being named.
    bool m_recognised = false;
    /// What a click in the tree sets.
    std::string m_role;
    std::map<std::string, QComboBox*> m_fields;
    QLabel* m_hint;
    RecordTree* m_tree;
    QTreeWidget* m_preview;
    QPushButton* m_accept;
};

} // namespace mendbench::ui
