#include "ui/editor/find_bar.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace mendbench::ui {

FindBar::FindBar(CodeEditor* editor)
    : QFrame(editor)
    , m_editor(editor)
    , m_input(lineEdit(tr("Find"), "findText", tr("Find")))
    , m_count(label({}, "muted"))
{
    setObjectName("findBar");
    m_count->setMinimumWidth(9 * fontMetrics().averageCharWidth());
    setLayout(row({m_input, m_count}));
    layout()->setContentsMargins(tightGap, tightGap, tightGap, tightGap);
    m_input->installEventFilter(this);
    connect(m_input, &QLineEdit::textEdited, this, [this] { findFrom(0); });
}

void FindBar::open()
{
    adjustSize();
    show();
    m_input->setFocus();
    m_input->selectAll();
}

void FindBar::findFrom(int direction)
{
    const std::string text = json::foldCase(m_editor->text());
    const std::string wanted = json::foldCase(m_input->text().toStdString());
    std::vector<size_t> places;
    for (size_t at = text.find(wanted); !wanted.empty() && at != std::string::npos;
         at = text.find(wanted, at + wanted.size()))
        places.push_back(at);
    if (places.empty())
        return m_count->setText(wanted.empty() ? QString() : tr("none"));
    const size_t next =
        std::ranges::lower_bound(places, m_editor->selection().start + (direction > 0 ? 1 : 0)) - places.begin();
    const size_t chosen = (next + places.size() - (direction < 0 ? 1 : 0)) % places.size();
    m_editor->select({places[chosen], places[chosen] + wanted.size()});
    m_count->setText(tr("%1 of %2").arg(chosen + 1).arg(places.size()));
}

bool FindBar::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() != Qt::Key_Escape && key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        m_editor->setFocus();
        hide();
    } else if (event->type() == QEvent::KeyPress) {
        findFrom(key->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    }
    return true;
}

} // namespace mendbench::ui
