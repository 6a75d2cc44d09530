package dev.chandler.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewTest {
  @Test
  void marksChangeNeitherAnIdNorWhatNeedsApproval() {
    var plain = new Action(Action.Verb.UPDATE, "a.b", false, List.of());
    var marked = plain.marked(Impact.LOSES_DATA);

    assertThat(Json.write(marked))
        .isEqualTo(
            "{\"verb\":\"UPDATE\",\"resource\":\"a.b\",\"losesData\":false,\"differences\":[]}");
    assertThat(marked.needsApproval()).isFalse();
    assertThat(Json.read(Json.write(marked), Action.class)).isEqualTo(plain);
  }

  private static List<String> lines(Object before, Object after) {
    return DocumentDiff.between(before.equals("") ? "" : Json.write(before), Json.write(after))
        .stream()
        .map(it -> it.sign().symbol() + it.text())
        .toList();
  }

  @Test
  void jsonInATextIsShownPartByPart() {
    assertThat(
            lines(
                "{\"max\": 5, \"type\": [\"a\", \"b\"]}",
                "{\"type\": [\"c\", \"a\", \"b\"], \"max\": 3}"))
        .containsExactly("-max: 5", "+max: 3", "+type: \"c\"");
    assertThat(lines("", "{\"rules\": [{\"days\": 1}]}")).containsExactly("+rules[0].days: 1");
    assertThat(lines("[{\"a\": 1, \"b\": 1}]", "[{\"a\": 1, \"b\": 2}]"))
        .containsExactly("-[0].b: 1", "+[0].b: 2");
    assertThat(lines("{\"a\": 1}", "{ \"a\":1 }"))
        .containsExactly("the same content, written differently");
  }

  @Test
  void listsAndLongTextsAreShownItemByItem() {
    assertThat(lines(List.of("SELECT"), List.of("MODIFY", "SELECT"))).containsExactly("+MODIFY");
    assertThat(lines("a=1\nb=2\n", "a=1\nb=3\n")).containsExactly("-b=2", "+b=3");
    assertThat(lines("a\nb", "b\na")).containsExactly("~the same items, in another order");
  }

  @Test
  void otherValuesAreLeftAsTheyAre() {
    assertThat(lines("1", "2")).isEmpty();
    assertThat(lines("{} and more", "{\"a\": 1}")).isEmpty();
    assertThat(DocumentDiff.between("[1]", Action.Difference.MASK)).isEmpty();
  }
}
