package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Locale;

/** The platform team's defaults for one kind. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "Defaults for one kind, and what a team may change. Its name is the kind in lower case, a dot, and what objects call it: cache.small.")
@StatusField(
    name = Status.REVISION,
    description = "Identifies the defaults that the Preset now gives its users.")
public final class Preset extends ChandlerObject<PresetSpec> {
  @Override
  @Default("{}")
  public PresetSpec getSpec() {
    return super.getSpec();
  }

  /** The full name of a Preset, such as {@code cache.small} for kind Cache and short name small. */
  public static String nameOf(String kind, String preset) {
    return kind.toLowerCase(Locale.ROOT) + "." + preset;
  }
}
