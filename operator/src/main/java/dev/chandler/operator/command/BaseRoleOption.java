package dev.chandler.operator.command;

import dev.chandler.api.IdentitySpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code --base-role-arn}. */
public final class BaseRoleOption {
  @Option(
      names = "--base-role-arn",
      paramLabel = "ARN",
      converter = Base.class,
      description =
          "What a bare role name is appended to, such as arn:aws:iam::111122223333:role/. Default: the roles of the default Account.")
  public @Nullable String arn;

  static final class Base implements CommandLine.ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!(text + "name").matches(IdentitySpec.ROLE_ARN)) {
        throw new CommandLine.TypeConversionException(
            "'" + text + "' does not start like arn:aws:iam::111122223333:role/");
      }
      return text;
    }
  }
}
