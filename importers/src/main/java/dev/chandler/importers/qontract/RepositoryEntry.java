package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import dev.chandler.importers.estate.Remark;
import java.util.List;

/** An {@code ecr} entry. */
record RepositoryEntry(Move move) {

  void declare() {
    var repository =
        move.declareMain("aws_ecr_repository")
            .set("name", move.id())
            .set("arn", move.arn("ecr", "repository/" + move.id()))
            .set("image_tag_mutability", "MUTABLE");
    var isPublic = move.values().get("public");
    if (isPublic.isTrue()) {
      isPublic.remark(
          Remark.Kind.STAYS, "the Recipe ecr-repository takes only private repositories");
    }
    var mirror = move.entry().own().get("mirror");
    if (mirror.isPresent()) {
      mirror.remark(
          Remark.Kind.HARM,
          "ends with the entry, so the repository gets no further images from it");
    }
    var object = move.plan("Resource", move.id(), repository);
    move.secret().writerOfRecipe(object, "ecr-repository").write(List.of("url", "aws_region"));
    new OldUser(move).replace(IdentitySpec.Level.ReadWrite, List.of(object));
  }
}
