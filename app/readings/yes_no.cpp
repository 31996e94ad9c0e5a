#include "readings/yes_no.h"

#include "readings/words.h"

namespace mendbench::readings {

std::optional<bool> yesOrNo(std::string_view word)
{
    // ICU does not carry these. A word that means something else in another language, such as "tak" or "na", is left
    // out.
    static const std::vector<std::string> yes = wordsOf("true yes oui ja sí sì si sim da ano áno igen evet kyllä jah "
                                                        "taip jā ya ndiyo ndio oo ναι да так نعم بله بلی آری ہاں כן "
                                                        "हाँ हां होय હા হ্যাঁ ਹਾਂ ஆம் అవును 是 是的 はい 네 예 ใช่ có");
    static const std::vector<std::string> no = wordsOf(
        "false no non nein nee nej nei não nu ne nie nem hayır ei nē tidak hapana όχι нет ні не لا نه خیر نہیں לא "
        "नहीं नाही ના না ਨਹੀਂ இல்லை కాదు 否 不是 いいえ 아니요 아니오 ไม่ ไม่ใช่ không");
    if (std::ranges::find(yes, word) != yes.end())
        return true;
    return std::ranges::find(no, word) != no.end() ? std::optional(false) : std::nullopt;
}

} // namespace mendbench::readings
