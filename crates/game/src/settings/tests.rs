use super::*;

const OWN: &str = "https://relay.example/";

struct Desk(Home, #[expect(dead_code, reason = "it deletes the home")] tempfile::TempDir);

impl Desk {
    fn with(file: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home(folder.path().into());
        fs::write(path(&home), file).unwrap();
        Self(home, folder)
    }

    fn relay(&self) -> Result<Option<String>, &'static str> {
        let relay = Settings::read(&self.0).and_then(|settings| settings.relay());
        relay.map(|relay| relay.map(|relay| relay.to_string())).map_err(|why| why.key)
    }

    fn file(&self) -> String {
        fs::read_to_string(path(&self.0)).unwrap()
    }
}

#[test]
fn a_relay_is_found_however_the_file_was_typed() {
    for file in [
        format!("relay = \"{OWN}\""),
        format!("\u{feff}# Mine\r\nrelay = \"{OWN}\"\r\n"),
        format!("[sound]\nmaster = 1\nrelay = \"{OWN}\"\n"),
        format!("note = 1\nrelay = \"{OWN}\""),
    ] {
        let desk = Desk::with(&file);
        assert_eq!(Settings::mend(&desk.0).unwrap(), None);
        assert_eq!(desk.relay(), Ok(Some(OWN.into())), "{file}");
    }
    assert_eq!(Desk::with("[sound]\nmaster = 1").relay(), Ok(None));
}

#[test]
fn a_relay_that_cannot_be_read_never_means_a_public_one() {
    let utf16 = format!("relay = \"{OWN}\"").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = [
        format!("realy = \"{OWN}\""),
        format!("[sound]\nrealy = \"{OWN}\""),
        format!("relay = {OWN}"),
        format!("[sound]\nrelay = \"{OWN}"),
        format!("[relay]\nurl = \"{OWN}\""),
        "relay = \"relay.example\"".into(),
        "relay = 5".into(),
        "rel".into(),
    ];
    for file in typed.map(String::into_bytes).into_iter().chain([utf16, vec![0; 64]]) {
        let desk = Desk::with(&file);
        assert!(desk.relay().is_err());
        Settings::mend(&desk.0).unwrap();
        Settings::write(&desk.0, [("sound", "master", 1.into())]).unwrap();
        assert_eq!(desk.relay(), Err("settings_relay_unclear"), "{}", desk.file());
        Settings::choose_public_relays(&desk.0).unwrap();
        assert_eq!(desk.relay(), Ok(None), "{}", desk.file());
    }
}

#[test]
fn a_change_keeps_all_else_that_the_player_wrote() {
    let file =
        "\u{feff}# Mine\r\n[sound] # Quiet\r\n# Nights\r\nmaster = 0.5 # Half\r\nodd = [1]\r\n";
    let desk = Desk::with(file);
    let changes = [("sound", "master", 0.25.into()), ("display", "vsync", false.into())];
    Settings::write(&desk.0, changes).unwrap();
    assert_eq!(desk.file(), file.replace("0.5", "0.25") + "\r\n[display]\r\nvsync = false\r\n");
}

#[test]
fn a_damaged_file_is_kept_aside_and_its_whole_lines_go_on() {
    let file = format!("relay = \"{OWN}\"\n[sound]\nmaster = \neffects = 0.5\n[disp\nmusic = 1\n");
    let desk = Desk::with(&file);
    Settings::write(&desk.0, [("sound", "master", 1.into())]).unwrap_err();
    for copy in ["settings.damaged-1.toml", "settings.damaged-2.toml"] {
        fs::write(path(&desk.0), &file).unwrap();
        assert!(Settings::mend(&desk.0).unwrap().unwrap().to_string().contains(copy));
        assert_eq!(fs::read_to_string(desk.0.0.join(copy)).unwrap(), file);
    }
    assert_eq!(desk.file(), format!("relay = \"{OWN}\"\n[sound]\neffects = 0.5\n"));

    let desk = Desk::with("[sound]\nmaster = ");
    Settings::mend(&desk.0).unwrap();
    assert_eq!(desk.relay(), Ok(None), "the damage was not where a relay would be");
}
