#include "ui/dialogs/command_palette.h"

#include "ui/common/widgets.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTreeWidget>

namespace mendbench::ui {

CommandPalette::CommandPalette(const QMenuBar& menus, QWidget* parent)
    : QDialog(parent)
    , m_input(lineEdit(tr("Command"), "command", tr("Type a command")))
    , m_list(listView(tr("Commands"), "commands", {}, tr("No command has those words.")))
{
    setWindowTitle(tr("Commands"));
    collect(menus.actions(), {});
    // Undo and Redo name the last edit, and must not be taken for the command that makes such an edit.
    std::ranges::stable_partition(m_commands, [](const auto& command) {
        const QList<QKeySequence> keys = command.first->shortcuts();
        return !keys.contains(QKeySequence::Undo) && !keys.contains(QKeySequence::Redo);
    });
    m_list->setColumnCount(2);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setLayout(column({m_input, {m_list, 1}}));
    layout()->setContentsMargins(gap, gap, gap, gap);
    resize(560, 380);
    m_input->installEventFilter(this);
    connect(m_input, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(m_input, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::runCurrent);
    filter();
}

void CommandPalette::collect(const QList<QAction*>& actions, const QString& path)
{
    static const QRegularExpression mnemonic("&(.)");
    for (QAction* action : actions) {
        const QString name = path + action->text().replace(mnemonic, "\\1");
        if (QMenu* menu = action->menu()) {
            emit menu->aboutToShow(); // some fill themselves then
            collect(menu->actions(), name + " › ");
        } else if (action->isEnabled() && !action->isSeparator()) {
            m_commands.emplace_back(action, name);
        }
    }
}

void CommandPalette::filter()
{
    m_list->clear();
    m_shown.clear();
    const QStringList words = m_input->text().split(' ', Qt::SkipEmptyParts);
    for (const auto& command : m_commands) {
        if (std::ranges::all_of(
                words, [&](const QString& word) { return command.second.contains(word, Qt::CaseInsensitive); })) {
            addRow(m_list, {command.second, command.first->shortcut().toString(QKeySequence::NativeText)})
                ->setForeground(1, colour(Tone::Muted));
            m_shown.push_back(command.first);
        }
    }
    // A command that has the words in a row is likelier to be meant than one that has them scattered.
    m_list->setCurrentItem(m_list->findItems(words.join(' '), Qt::MatchContains).value(0, m_list->topLevelItem(0)));
}

void CommandPalette::runCurrent()
{
    if (const size_t index = currentRow(m_list); index < m_shown.size()) {
        // It runs once the window has its focus back.
        QMetaObject::invokeMethod(m_shown[index], &QAction::trigger, Qt::QueuedConnection);
        accept();
    }
}

bool CommandPalette::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const bool moves = event->type() == QEvent::KeyPress &&
                       QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(
                           static_cast<QKeyEvent*>(event)->key());
    return moves && QCoreApplication::sendEvent(m_list, event);
}

} // namespace mendbench::ui
