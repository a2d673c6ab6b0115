import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";
import { holdsSignInSecret } from "../../src/mail/secrets/mod.ts";

const TOKEN = "q7Zk2VbN9xLw4TfR8sYd1HcM6uPa3JeG";
const TRACKED = `https://click.mailer.example/ls/click?upn=${TOKEN}${TOKEN}`;
const FILLER = "We are glad to have you with us, and hope that you enjoy what the season brings. ".repeat(12);

/** Each mail is a body, or a subject and a body. */
function expect(answer: boolean, mails: (string | string[])[]) {
  const wrong = mails.filter((mail) => {
    const [subject = "", body = ""] = typeof mail === "string" ? ["Larkspur", mail] : mail;
    return holdsSignInSecret({ subject, body }) !== answer;
  });
  assert.deepEqual(wrong, []);
}

Deno.test("a code is recognised by its name in each language", () => {
  // Four digits in a long mail count only through the wording.
  const sentences = [
    "Your sign-in code is 4829.",
    "Tu código de verificación es 4829.",
    "O seu código de segurança é 4829.",
    "Votre code à usage unique : 4829",
    "Ihr Bestätigungscode lautet 4829.",
    "Il tuo codice di verifica è 4829.",
    "Je inlogcode is 4829.",
    "Twój kod weryfikacyjny to 4829.",
    "Ваш код для входа: 4829",
    "Ваш код підтвердження: 4829",
    "GİRİŞ KODUNUZ: 4829",
    "Din engångskod är 4829.",
    "Din bekræftelseskode er 4829.",
    "Sikkerhetskoden din er 4829.",
    "Váš ověřovací kód je 4829.",
    "رمز التحقق الخاص بك هو ٤٨٢٩",
    "کد تأیید شما: ۴۸۲۹",
    "קוד האימות שלך הוא 4829",
    "आपका सत्यापन कोड ४८२९ है।",
    "Kode verifikasi Anda adalah 4829.",
    "Mã xác minh của bạn là 4829.",
    "รหัสยืนยันของคุณคือ ๔๘๒๙",
    "您的验证码为4829，请尽快填写。",
    "您的驗證碼是：4829",
    "認証コードは４８２９です。",
    "인증번호는 [4829]입니다.",
  ];
  expect(true, sentences.map((sentence) => `${sentence}\n\n${FILLER}`));
  expect(false, sentences.map((sentence) => `${sentence.replace(/\p{Nd}/gu, "")}\n\n${FILLER}`));
});

Deno.test("a code is recognised however it is written", () => {
  const codes = ["482913", "482 913", "482-913", "G-482913", "KQX-TRW", "7HK2PQ", "**482913**", "`48291375`"];
  const more = ["4 8 2 9 1 3", "48 29 13", "tamn-qwer-7hzx-plok", "KQXTR", "8f3a9c"];
  expect(true, [...codes, ...more].map((code) => `Your login code: ${code}`));
  expect(true, [...codes, ...more].map((code) => `Here is your login code.\n\nIt is for Ana.\n\n${code}\n\nThanks`));
  const cells = [..."482913"].map((digit) => `<td>${digit}</td>`).join("");
  expect(true, [
    shapeMessage({ html: `<p>Enter this verification code.</p><table><tr>${cells}</tr></table><p>${FILLER}</p>` }).body,
    ["Your verification code", `${FILLER}\n\n# 482913\n\n${FILLER}`],
    "Your verification code is 482913 10 minutes remain",
    "Your verification code is: OTP-482913",
    "Your verification code is 2019.",
    "Verification code:482913.Valid for now",
    "Your security code - 482913",
    "验证码482913，10分钟后作废。",
  ]);
});

Deno.test("a code needs no name where the mail is plainly about it", () => {
  expect(true, [
    "Use 482913 to sign in to Larkspur.",
    "Your Larkspur code is 482913",
    "To verify the address that you gave us a moment ago, type in the following code.\n\nK7QX2PWD",
    "Je kunt verder door deze code in te vullen: 482913",
    "In order to go on, enter the code 482913.",
    `Enter these digits to confirm that it's you.\n\n482913\n\nDo not share them.\n\n${FILLER}`,
    "Habari Ana,\n\nTumia nambari hii kuendelea:\n\n482913\n\nAsante",
    "To confirm the payment of 59.90 EUR for order 77120 with your card ending 4242, enter code 482913. Never share it.",
    "482913 is the OTP for a purchase of INR 1200.00 with card 4242.",
    "Your one-time password for booking 77120 is 482913.",
    "Your access code is 4829. It expires in 10 minutes.",
  ]);
});

Deno.test("a subject alone counts only if the code is in it", () => {
  expect(true, [["482913 is your Larkspur code"], ["Larkspur confirmation code: KQX-TRW"], ["【云雀】验证码 482913"]]);
  expect(false, [["Your verification code"], ["Reset your password"], ["Your sign-in link"], ["482913"]]);
  expect(false, [["Order 482913 confirmed"], ["[app] Fix the login code (#4829)"], ["Security code audit 2026"]]);
});

Deno.test("other numbers and codes are no secrets", () => {
  expect(false, [
    ["Your order is confirmed", "Order number:\n\n482913\n\nSign in to follow it."],
    ["Your booking", "Confirmation code: 7HK2PQ\n\nFlight LK 4829 boards 30 minutes before departure."],
    ["Your reservation", "Confirmation number: 48291375\n\nPIN: 4829\n\nSign in to change your booking."],
    "Use code SPRING25 at checkout. It expires on Sunday, so sign in soon.",
    "Your one-time discount code: 7HK2PQ",
    "Sign in and use promo code 482913 for 20% off.",
    "Ihr Gutscheincode: 482913",
    "您的优惠码是482913，登录后可用。",
    "Our new address is 12 rue Haute, code postal 75011.",
    "The barcode is 48291375.",
    "The tracking code is 48291375.",
    "Join the meeting\n\nMeeting ID: 812 3456 7890\n\nPasscode: 482913\n\nSign in first.",
    "Join Zoom\n\nPassword: x7Kp2Qw9\n\nSign in first.",
    "The door code is 4829.",
    "The guest wifi has a new password: Summer2026!",
    "The login code fails with error 40312 since build 48291.",
    "I rewrote the authentication code to use sha256 and port 8443.",
    "Did you get the verification code? Call me on 555 123 4567.",
    "We will never ask for your security code.\n\nLarkspur Inc, 1600 Main Street, Springfield, IL 62704",
    "Never share a verification code with anyone. Your balance is $48291.\n\nQuestions? Call 0800 482913.",
    "Regards\nAna Ruiz\n52723341\nana@larkspur.example",
  ]);
});

Deno.test("a password that is given is a secret, and talk of one is not", () => {
  expect(true, [
    "Your temporary password is x7Kp2Qw9.",
    "Username: ana\nPassword: tRw!kqzh",
    "Ihr vorläufiges Passwort lautet:\n\n**x7Kp2Qw9**",
    'An account was made for you with the password "x7kp2qw9". Sign in to change it.',
    "仮パスワード：x7Kp2Qw9",
    "Mật khẩu mới dành cho bạn là x7Kp2Qw9",
    "Kontoen din har «x7kp2qw9» som passord.",
    "Username:ana\nPassword:x7Kp2Qw9",
    "Temporary password: qhzmtrwk",
    "| Username | ana |\n| --- | --- |\n| Password | x7Kp2Qw9 |",
  ]);
  expect(false, [
    "Username: ana\nPassword: \\*\\*\\*\\*\\*\\*\\*\\*",
    "Username: ana\nPassword: unchanged",
    "The password for your account ana84@mail.example was changed.",
    "New password set on: 2026-03-14",
    "Your password was changed for account ana1984.",
    "For the login, set the password: APP_PASSWORD, which the form sends as `password: newPassword`.",
    "I will send you a temporary password tomorrow.",
  ]);
});

Deno.test("a link's own path and token are enough, in any language", () => {
  const paths = [
    `reset-password?token=${TOKEN}`,
    `users/password/edit?reset_password_token=${TOKEN}`,
    `accounts/reset/MTI/${TOKEN}/`,
    `auth/magic-link/${TOKEN}`,
    `login?token=${TOKEN}`,
    `api/auth/callback/email?callbackUrl=%2F&token=${TOKEN}`,
    `auth/action?mode=signIn&oobCode=${TOKEN}`,
    `auth/verify?token=${TOKEN}&type=recovery`,
  ];
  expect(true, paths.map((path) => `Bofya hapa: https://larkspur.example/${path}`));
  const harmless = [
    "forgot-password",
    `forgot-password?utm_campaign=${TOKEN}`,
    `login?next=${TOKEN}`,
    "blog/how-to-reset-your-password-in-2026",
    `app/blob/${TOKEN}/reset/mod.ts`,
    `unsubscribe?token=${TOKEN}`,
    `orders/${TOKEN}`,
  ];
  expect(false, harmless.map((path) => `Bofya hapa: https://larkspur.example/${path}`));
});

Deno.test("a link that a digest has cut still counts", () => {
  const text = `Bofya hapa: https://larkspur.example/reset-password?token=${TOKEN}${TOKEN}`;
  const { body } = shapeMessage({ text }, { shortenUrls: true });
  assert.ok(body.endsWith("…"));
  expect(true, [body]);
});

Deno.test("behind a click tracker, the wording decides", () => {
  expect(true, [
    ["Reset your password", `[Choose a new password](${TRACKED})`],
    ["Larkspur", `Use this link to sign in. The link expires in 15 minutes.\n\n${TRACKED}`],
    ["Your magic link", `[Open Larkspur](${TRACKED})`],
    ["Sign in to Larkspur", `[Sign in](${TRACKED})`],
    ["Recover your account", `Follow this link: ${TRACKED}`],
    ["Larkspur", `We got a request to reset your password.\n\n[Continue](${TRACKED})\n\nNot you? Ignore this mail.`],
    ["パスワードの再設定", `次のリンクを開いてください。\n\n${TRACKED}`],
  ]);
  expect(false, [
    ["Your password was changed", `Your password was changed. If it wasn't you, [reset your password](${TRACKED}).`],
    ["New sign-in to Larkspur", `If this was you, ignore this mail. If not, [reset your password](${TRACKED}).`],
    ["Spring news", `[Read on](${TRACKED})\n\n${FILLER}\n\n[Sign in](${TRACKED}) [Forgot password?](${TRACKED})`],
    ["Your statement is ready", `Follow the link to sign in and read it: ${TRACKED}`],
    [
      "Your trial expires soon",
      `Your trial expires on Friday.\n\n[Sign in](${TRACKED})\n\n[Forgot password?](${TRACKED})`,
    ],
    ["Re: password reset page", `The password reset mock-up is at https://docs.example/document/d/${TOKEN}/edit`],
    ["Re: password reset page", `Looks good, ship the password reset page.\n\nAna | [Book a slot](${TRACKED})`],
    ["Reset your password", "Open the app and choose Settings to reset your password."],
  ]);
});

Deno.test("a meeting's link with its passcode opens no account", () => {
  const body = "Join the meeting: https://meet.example/j/8123456789?pwd=Zk3xQ9vTb7LmW2aYc8RdE4\nPasscode: 482913";
  assert.equal(holdsSignInSecret({ subject: "Planning", body }), false);
});
