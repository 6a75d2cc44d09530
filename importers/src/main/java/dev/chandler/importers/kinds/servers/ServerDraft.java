package dev.chandler.importers.kinds.servers;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import java.util.Optional;

/** The draft of a server, with the attributes that it is worked out from. */
record ServerDraft(Draft draft, Attributes found) {

  ServerDraft(Draft draft) {
    this(draft, new Attributes(draft.main()));
  }

  /** Sets a field, or leaves it to adoption if its value is not known. */
  void set(String field, Optional<?> value) {
    value.ifPresent(it -> draft.set(field, it));
  }

  /** Lists a setting that is less safe than Chandler's default, if the server has it. */
  void tightenIf(boolean isWeaker, String advice) {
    if (isWeaker) {
      draft.remark(Remark.Kind.TIGHTEN, advice);
    }
  }

  /** Names the server's key by its Resource, if the key moves too. */
  void linkKey(Drafts drafts) {
    drafts
        .withArn("Resource", draft.spec().path("kmsKeyArn").asText())
        .ifPresent(
            key -> {
              draft.spec().remove("kmsKeyArn");
              draft.set("kmsKey", "resource/" + key.name());
            });
  }
}
