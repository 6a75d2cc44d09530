package dev.chandler.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryRequest;
import dev.chandler.core.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTextTest {
  @Test
  void showsAPolicyStatementByStatementAndAnOlderEntrysFieldOnOneLine() {
    var entry =
        """
        {"id": "1", "time": "T", "object": "Identity shop/web", "event": "Edit", "result": "Applied",
         "message": "", "askedBy": ["ann"], "approvals": [], "changes": [], "differences": [], "abridged": false,
         "through": [{"object": "Account default", "changedBy": ["bob"]}],
         "actions": [{"verb": "update", "resource": "a.b", "losesData": false, "fields": [
           {"field": "older", "before": "", "after": "1"},
           {"field": "policy", "before": "x", "after": "y", "lines": [
             {"sign": "~", "text": "statement", "marks": ["widens access"]},
             {"sign": "", "text": "  Allow s3:GetObject"},
             {"sign": "+", "text": "  Allow a\\nb"}]}]}]}
        """;
    var history = new HistoryRequest.Answer(List.of(Json.read(entry, HistoryEntry.class)), 0, "");

    assertThat(new HistoryText(history).text())
        .isEqualTo(
            """
            T  Edit: applied
              asked by ann
              after Account default was changed by bob
              update a.b
                  older: unset -> 1
                  policy:
                  ~ statement (widens access)
                      Allow s3:GetObject
                  +   Allow a\\nb\
            """);
  }
}
