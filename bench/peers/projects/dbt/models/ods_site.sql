{{ config(schema='ods', alias='site') }}

select * from read_csv('inbox/site/*.csv', all_varchar = true, header = true)
