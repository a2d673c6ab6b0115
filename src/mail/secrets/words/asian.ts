import type { Vocabulary } from "./meaning.ts";

const arabic: Vocabulary = {
  code: "رمز*, كود*",
  otherCode: "رقم الطلب, حجز*, خصم, فاتورة, تتبع, شحنة, الرمز البريدي, اجتماع, هاتف",
  signIn: "دخول*, ولوج",
  verify: "تحقق, مصادقة, توثيق, أمان, هويت*",
  confirm: "تأكيد, تفعيل, وصول",
  oneTime: "مرة واحدة, مؤقت*, سحري",
  password: "كلمة المرور, كلمة مرور*, كلمة السر*, كلمة سر*",
  reset: "إعادة تعيين, إعادة ضبط, استعاد*, استرداد, استرجاع, نسيت",
  choose: "جديدة, تغيير, تعيين",
  done: "تم تغيير, تم تحديث, بنجاح",
  link: "رابط*",
  caution: "صلاحي*, صالح*, تجاهل*, لا تشارك*, لم تطلب",
  account: "حساب*",
};

const persian: Vocabulary = {
  code: "کد, کدی",
  otherCode: "سفارش*, تخفیف, کد پستی, پیگیری, رهگیری, رزرو, فاکتور",
  signIn: "ورود, وارد شوید, وارد شدن",
  verify: "تایید, احراز, امنیتی, اعتبارسنجی, راستی آزمایی, دو مرحله*",
  confirm: "فعال سازی, فعالسازی, دسترسی",
  oneTime: "یکبار مصرف, یک بار مصرف, موقت*, پویا",
  password: "رمز عبور*, رمزعبور*, گذرواژه*, کلمه عبور",
  reset: "بازنشانی, بازیابی, فراموش*, تنظیم مجدد",
  choose: "جدید, تغییر",
  done: "تغییر کرد*, تغییر یافت*, موفقیت",
  link: "لینک*, پیوند*, دکمه",
  caution: "منقضی, معتبر, اعتبار, نادیده",
};

const hebrew: Vocabulary = {
  code: "קוד",
  otherCode: "הזמנה, הנחה, קופון, מיקוד, מעקב, חשבונית, פגישה, שגיאה",
  signIn: "כניסה, התחבר*, היכנס",
  verify: "אימות, לאמת, אבטחה, זהות*",
  confirm: "אישור, לאשר, גישה, הפעלה",
  oneTime: "חד פעמי*, חד-פעמי*, זמני, זמנית",
  password: "סיסמ*, ססמ*",
  reset: "איפוס, לאפס, שחזור, לשחזר, שכחת*",
  choose: "חדשה, שינוי, לשנות, החלפת, להחליף",
  done: "שונתה, עודכנה, הוחלפה, בהצלחה",
  link: "קישור, כפתור",
  caution: "תוקף, תוקפו, תקף, יפוג, התעלם, התעלמו, אל תשתף, אל תשתפו",
  account: "חשבון, חשבונך",
};

const hindi: Vocabulary = {
  code: "कोड, ओटीपी",
  otherCode: "ऑर्डर, बुकिंग, छूट, कूपन, प्रोमो, पिन कोड, ट्रैकिंग, मीटिंग",
  signIn: "साइन इन, साइन-इन, लॉग इन, लॉगिन, लॉग-इन",
  verify: "सत्याप*, प्रमाणी*, सुरक्षा, वेरिफ*, पहचान, ओटीपी, पुष्टि*",
  oneTime: "वन-टाइम, वन टाइम, एक बार, अस्थायी, अस्थाई",
  password: "पासवर्ड, कूटशब्द",
  reset: "रीसेट, रिसेट, पुनर्प्राप्त*, भूल",
  choose: "नया, बदलने, बदलें",
  done: "बदल दिया, बदला गया, सफलतापूर्वक",
  link: "लिंक, बटन",
  caution: "समाप्त, मान्य, वैध, अनदेखा, नज़रअंदाज़, साझा न, शेयर न",
  account: "खाता, खाते",
};

/** Indonesian and Malay. */
const indonesian: Vocabulary = {
  otherCode: "pesanan, pemesanan, diskon, kode pos, resi, tagihan, rapat",
  signIn: "masuk",
  verify: "autentikasi, otentikasi, keamanan, keselamatan, pengesahan, identitas",
  confirm: "konfirmasi, mengonfirmasi, akses, memverifikasi",
  oneTime: "sekali pakai, satu kali, sementara",
  password: "sandi*, kata laluan",
  reset:
    "atur ulang, mengatur ulang, pengaturan ulang, setel ulang, menyetel ulang, mereset, pemulihan, memulihkan, lupa",
  choose: "baru, ubah, mengubah, ganti, mengganti",
  done: "telah diubah, berhasil, diperbarui",
  link: "tautan, pautan, tombol",
  caution:
    "kedaluwarsa, kadaluarsa, berlaku, abaikan, mengabaikan, jangan bagikan, jangan berikan, siapa pun, siapapun",
  account: "akun*",
};

const vietnamese: Vocabulary = {
  code: "mã",
  otherCode:
    "đơn hàng, đặt chỗ, đặt phòng, giảm giá, khuyến mãi, vận đơn, bưu chính, hóa đơn, cuộc họp, mã lỗi, mã nguồn",
  signIn: "đăng nhập",
  verify: "xác minh, xác thực, bảo mật, mã xác nhận, danh tính",
  confirm: "xác nhận, kích hoạt, truy cập",
  oneTime: "một lần, tạm thời",
  password: "mật khẩu",
  reset: "đặt lại, khôi phục, thiết lập lại, lấy lại, quên",
  choose: "mới, đổi",
  done: "đã được thay đổi, đã thay đổi, đã được đổi, thành công",
  link: "liên kết, đường dẫn, nút",
  caution: "hết hạn, hiệu lực, bỏ qua, không chia sẻ",
  account: "tài khoản",
};

const thai: Vocabulary = {
  code: "รหัส",
  otherCode: "คำสั่งซื้อ, การจอง, ส่วนลด, รหัสไปรษณีย์, พัสดุ, ประชุม, รหัสสินค้า, อ้างอิง",
  signIn: "เข้าสู่ระบบ, ลงชื่อเข้า, ล็อกอิน",
  verify: "ยืนยัน, ตรวจสอบ, ความปลอดภัย",
  oneTime: "ครั้งเดียว, ชั่วคราว",
  password: "รหัสผ่าน",
  reset: "รีเซ็ต, กู้คืน, ลืม",
  choose: "ใหม่, เปลี่ยน, ตั้ง",
  done: "ถูกเปลี่ยน, เรียบร้อย, สำเร็จ",
  link: "ลิงก์, ลิงค์, ปุ่ม",
  caution: "หมดอายุ, เพิกเฉย, ละเว้น, ไม่ต้องสนใจ, ห้ามเปิดเผย, อย่าเปิดเผย, ไม่ได้ร้องขอ, ไม่ได้ขอ",
  account: "บัญชี",
};

/** Simplified, then traditional where it differs. */
const chinese: Vocabulary = {
  code: "码, 碼, 口令",
  otherCode:
    `订单, 訂單, 优惠, 優惠, 折扣, 邮编, 邮政编码, 郵遞區號, 单号, 單號, 预订, 預訂, 发票, 發票, 会议, 會議, 号码, 號碼,
    错误, 錯誤, 源代码, 源码, 程式碼, 取件码, 二维码, 电话, 電話, 尾号`,
  signIn: "登录, 登陆, 登入, 登錄",
  verify: "验证, 驗證, 校验, 校驗, 认证, 認證, 安全, 授权, 授權, 身份",
  confirm: "确认, 確認, 激活, 啟用",
  oneTime: "一次性, 动态, 動態, 临时, 臨時, 暫時, 初始, 單次",
  password: "密码, 密碼",
  reset: "重置, 重设, 重設, 找回, 恢复, 恢復, 復原, 忘记, 忘記, 解锁, 解鎖, 重新设, 重新設",
  choose: "新, 修改, 更改, 變更, 设置, 設定",
  done: "已更改, 已修改, 已變更, 已更新, 已重置, 已重設, 已被, 成功",
  link: "链接, 連結, 鏈接, 按钮, 按鈕",
  caution: "有效, 过期, 過期, 失效, 到期, 忽略, 请勿, 請勿, 切勿, 泄露",
  account: "账户, 帐户, 账号, 帐号, 帳戶, 帳號",
};

const japanese: Vocabulary = {
  code: "コード, 認証番号, 確認番号, 暗証番号",
  otherCode: "注文, 予約, クーポン, 割引, 郵便番号, 〒, 追跡, 伝票, 請求, エラー, ソースコード, ミーティング, 会員番号",
  signIn: "ログイン, サインイン",
  verify: "認証, 認証番号, 検証, 本人確認, 確認コード, セキュリティ, 段階",
  oneTime: "ワンタイム, 仮, 一時, 初期, 使い捨て, マジック",
  password: "パスワード",
  reset: "リセット, 再設定, 再発行, 復旧, 回復, 忘れ, ロック解除",
  choose: "変更",
  done: "変更されました, 変更しました, 更新されました, リセットされました, 完了しました",
  link: "リンク, ボタン",
  caution: "有効, 期限, 無視, 破棄, 心当たり, 共有しない, 教えない",
  account: "アカウント",
};

const korean: Vocabulary = {
  code: "코드, 인증번호, 인증 번호",
  otherCode: "주문, 예약, 할인, 쿠폰, 우편번호, 운송장, 송장, 오류, 회의, 전화",
  signIn: "로그인",
  verify: "인증, 인증번호, 인증 번호, 보안, 검증, 본인, 확인 코드",
  confirm: "확인, 승인",
  oneTime: "일회용, 일회성, 1회용, 임시, 매직",
  password: "비밀번호, 비밀 번호, 암호, 패스워드",
  reset: "재설정, 초기화, 복구, 찾기, 잊",
  choose: "새, 변경",
  done: "변경되었, 변경됨, 재설정되었, 완료되었",
  link: "링크, 버튼",
  caution: "만료, 유효, 무시, 공유하지, 요청하지",
  account: "계정",
};

export const ASIAN: Vocabulary[] = [
  ...[arabic, persian, hebrew, hindi],
  ...[indonesian, vietnamese, thai, chinese, japanese, korean],
];
