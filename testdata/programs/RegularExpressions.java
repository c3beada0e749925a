import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

public class RegularExpressions {
    public static void main(String[] args) {
        String text = "Order 66: ann@example.org paid €12.50 on 2024-02-29; the the ÉCOLE\nsecond line aaa";
        String[] patterns = {"\\d+", "(?<user>\\w+)@([\\w.]+)", "\\b(\\w+) \\1\\b", "(?<=€)\\d+(?=\\.)", "(?iu)école", "(?m)^\\w+",
            "a*+a", "a{2,}?", "\\p{Lu}\\p{Ll}+", "[a-z&&[^aeiou]]{3}", "(?s)E.s", "(\\d{4})-(\\d\\d)|(none)"};
        for (String pattern : patterns) {
            StringBuilder found = new StringBuilder(pattern).append(" ->");
            Matcher m = Pattern.compile(pattern).matcher(text);
            while (m.find()) {
                found.append(' ').append(m.start()).append('=').append(m.group(m.groupCount()));
            }
            System.out.println(found);
        }
        System.out.println(text.replaceAll("(\\d+)-(\\d+)-(\\d+)", "$3/$2/$1"));
        System.out.println(Pattern.compile("\\d+").matcher(text).replaceAll(r -> Integer.toHexString(Integer.parseInt(r.group()))));
        System.out.println(Arrays.toString("a1b22c333".split("(?<=\\d)(?=\\D)")) + "ab".repeat(100).matches("(a|b)*"));
        try {
            Pattern.compile("(unclosed[");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getMessage());
        }
    }
}
