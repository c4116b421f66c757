package agentevents.runtime;

/**
 * A key that an object declares, or one of a tuple's leading items.
 *
 * @param key the key, or the item's index
 * @param decoder the decoder of its value
 * @param isRequired whether it must be there
 * @param isMaybe whether its value is held in a {@link Maybe}
 */
public record Field(String key, Decoder decoder, boolean isRequired, boolean isMaybe) {
  public static Field required(String key, Decoder decoder) {
    return new Field(key, decoder, true, false);
  }

  public static Field optional(String key, Decoder decoder) {
    return new Field(key, decoder, false, false);
  }

  public static Field maybe(String key, Decoder decoder) {
    return new Field(key, decoder, false, true);
  }

  Object holding(boolean isPresent, Object value) {
    return isMaybe ? new Maybe<>(isPresent, value) : value;
  }
}
