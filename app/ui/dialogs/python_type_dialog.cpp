#include "ui/dialogs/python_type_dialog.h"

#include "ui/common/widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace mendbench::ui {

void askForPythonType(QWidget* parent, Session& session, const QString& file)
{
    QStringList classes;
    if (!session.attempt([&] { classes = store::classesIn(file); }))
        return;
    QComboBox* type = comboBox(Session::tr("Type"), "pythonType", classes);
    type->setEditable(true);
    type->setCurrentIndex(type->count() - 1); // types are defined before those that use them
    const QString usual = store::interpreterFor(file);
    QLineEdit* interpreter = lineEdit(Session::tr("Python"), "interpreter");
    interpreter->setText(usual);
    auto* form = new QFormLayout;
    form->addRow(Session::tr("&Type"), type);
    form->addRow(Session::tr("&Python"), interpreter);
    QPushButton* run = primaryButton(Session::tr("Run and open"), "runPython");
    QPushButton* cancel = button(Session::tr("Cancel"), "cancelPython");
    run->setDefault(true);

    auto* dialog = new QDialog(parent);
    const QString warning = Session::tr("To get a Pydantic type's schema, Mendbench runs %1 and all that it imports, "
                                        "now and whenever it changes. Go on only if you trust that code.");
    fillDialog(dialog, Session::tr("Schema from Python"),
               column({note(warning.arg(QFileInfo(file).fileName())), form, {}, row({{}, cancel, run})}), {520, 190});
    const auto chosen = [=] { return store::PythonType{file, type->currentText().trimmed()}.path(); };
    const auto enable = [=] {
        run->setEnabled(store::PythonType::at(chosen()) && !interpreter->text().trimmed().isEmpty());
    };
    enable();
    QObject::connect(type, &QComboBox::currentTextChanged, dialog, enable);
    QObject::connect(interpreter, &QLineEdit::textChanged, dialog, enable);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(run, &QPushButton::clicked, dialog, [=, &session] {
        const QString wanted = interpreter->text().trimmed();
        if (wanted == usual || session.attempt([&] { store::rememberInterpreter(file, wanted); }))
            session.openSchema(chosen());
        dialog->accept();
    });
    opened(dialog);
}

} // namespace mendbench::ui
