#pragma once

#include "logs/format.h"

#include <QDialog>

class QComboBox;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

/// Asks which fields of a log hold what, starting from a guess, and previews the first records as they would be read.
class MappingDialog final : public QDialog {
    Q_OBJECT

public:
    MappingDialog(const std::vector<std::string>& samples, const logs::Mapping& given, QWidget* parent);

    logs::Mapping mapping() const;

private:
    void preview();

    std::vector<json::OwnedDocument> m_samples;
    std::map<std::string, QComboBox*> m_fields;
    QTreeWidget* m_preview;
    QPushButton* m_accept;
};

} // namespace mendbench::ui
