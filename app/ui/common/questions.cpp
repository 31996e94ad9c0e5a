#include "ui/common/questions.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace mendbench::ui {
namespace {

QStringList askPaths(QFileDialog& dialog)
{
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QSettings().setValue("folder", QFileInfo(dialog.selectedFiles().first()).absolutePath());
    return dialog.selectedFiles();
}

} // namespace

QStringList askOpenPaths(QWidget* parent, const QString& title, const QString& filter, bool several)
{
    QFileDialog dialog(parent, title, QSettings().value("folder").toString(), filter);
    dialog.setFileMode(filter.isEmpty() ? QFileDialog::Directory
                       : several        ? QFileDialog::ExistingFiles
                                        : QFileDialog::ExistingFile);
    return askPaths(dialog);
}

QString askSavePath(QWidget* parent, const QString& title, const QString& name, const QString& filter)
{
    QFileDialog dialog(parent, title, QSettings().value("folder").toString(), filter);
    const auto useSuffixOf = [&dialog](const QString& chosen) {
        dialog.setDefaultSuffix(chosen.section("*.", 1, 1).section(')', 0, 0));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useSuffixOf);
    useSuffixOf(filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(name);
    return askPaths(dialog).value(0);
}

QString askText(QWidget* parent, const QString& title, const QString& prompt, const QString& text)
{
    return QInputDialog::getText(parent, title, prompt, QLineEdit::Normal, text).trimmed();
}

int askChoice(QWidget* parent, const QString& question, const QStringList& choices)
{
    QMessageBox box(QMessageBox::NoIcon, "Mendbench", {}, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    QList<QAbstractButton*> buttons;
    for (const QString& choice : choices)
        buttons << box.addButton(choice, QMessageBox::AcceptRole);
    box.exec();
    return static_cast<int>(buttons.indexOf(box.clickedButton()));
}

} // namespace mendbench::ui
